! Collectives through one of Fortran's three interfaces. Rank 0 prints what they give.
program sums
#if INTERFACE == 2008
    use mpi_f08
    implicit none
    type(MPI_Comm) :: half
    type(MPI_Request) :: request
#elif INTERFACE == 90
    use mpi
    implicit none
    integer :: half, request
#else
    implicit none
    include 'mpif.h'
    integer :: half, request
#endif
    integer :: rank, error, everyone(4)
    double precision :: total(2)
    double precision, asynchronous :: later
    double precision :: best(2)
    logical :: all_positive

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_split(MPI_COMM_WORLD, mod(rank, 2), rank, half, error)
    total = [rank + 0.5d0, 2d0]
    call MPI_Allreduce(MPI_IN_PLACE, total, 2, MPI_DOUBLE_PRECISION, MPI_SUM, half, error)
    call MPI_Barrier(half, error)
    call MPI_Allgather(rank * 3, 1, MPI_INTEGER, everyone, 1, MPI_INTEGER, MPI_COMM_WORLD, error)
    best = [dble(mod(rank * 3, 4)), dble(rank)]
    call MPI_Allreduce(MPI_IN_PLACE, best, 1, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, MPI_COMM_WORLD, &
                       error)
    call MPI_Reduce(rank > 0, all_positive, 1, MPI_LOGICAL, MPI_LAND, 0, MPI_COMM_WORLD, error)
    later = rank
    call MPI_Ibcast(later, 1, MPI_DOUBLE_PRECISION, 3, MPI_COMM_WORLD, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    call MPI_Comm_free(half, error)
    if (rank == 0) print '(2f4.1, 4i2, 2f4.1, l2, f4.1)', total, everyone, best, all_positive, later
    call MPI_Finalize(error)
end program sums
