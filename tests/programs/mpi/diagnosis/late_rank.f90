! Copyright (c) 2026      The coll/bine authors.  All rights reserved.
! SPDX-License-Identifier: BSD-3-Clause

! An allreduce from a module's subroutine, for the profile to name.
module solver
  use mpi
  implicit none
contains
  subroutine solve(value)
    double precision, intent(inout) :: value
    integer :: error
    call MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  end subroutine
end module

program late_rank
  use solver
  implicit none
  double precision :: value = 1
  integer :: error
  call MPI_Init(error)
  call solve(value)
  call MPI_Finalize(error)
end program
