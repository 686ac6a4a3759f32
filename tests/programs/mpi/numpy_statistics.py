"""An mpi4py program: statistics of a matrix whose rows are spread over the ranks.

Every rank also holds the whole matrix, so it checks each result with plain NumPy.
"""

import numpy as np
from mpi4py import MPI
from numpy.testing import assert_allclose, assert_array_equal

comm = MPI.COMM_WORLD
rank, size = comm.rank, comm.size
root = size - 1
HEIGHT, WIDTH = 600, 120


def check_statistics(seed):
    whole = np.random.default_rng(seed).normal(size=(HEIGHT, WIDTH))
    row_blocks = np.split(whole, size)

    rows = np.empty_like(row_blocks[rank])
    comm.Scatter(whole if rank == root else None, rows, root=root)
    assert_array_equal(rows, row_blocks[rank])

    mean = rows.sum(axis=0) / HEIGHT
    comm.Allreduce(MPI.IN_PLACE, mean)
    assert_allclose(mean, whole.mean(axis=0))

    scatter_matrix = (rows - mean).T @ (rows - mean) / (HEIGHT - 1)
    covariance = np.empty_like(scatter_matrix)
    comm.Reduce(scatter_matrix, covariance, root=root)
    comm.Bcast(covariance, root=root)
    assert_allclose(covariance, np.cov(whole.T), atol=1e-12)

    my_maxima = np.empty(WIDTH // size)
    comm.Reduce_scatter_block(rows.max(axis=0), my_maxima, op=MPI.MAX)
    maxima = np.empty(WIDTH)
    comm.Allgather(my_maxima, maxima)
    assert_array_equal(maxima, whole.max(axis=0))

    shares = [len(part) for part in np.array_split(range(WIDTH - 1), size)]
    my_minima = np.empty(shares[rank])
    comm.Reduce_scatter(rows.min(axis=0)[1:], my_minima, shares, op=MPI.MIN)
    minima = np.empty(WIDTH - 1)
    comm.Allgatherv(my_minima, [minima, shares])
    assert_array_equal(minima, whole.min(axis=0)[1:])

    columns = np.empty((HEIGHT, WIDTH // size))
    comm.Alltoall(np.stack(np.split(rows, size, axis=1)), columns)
    medians = np.empty(WIDTH)
    comm.Gather(np.median(columns, axis=0), medians, root=root)
    if rank == root:
        assert_array_equal(medians, np.median(whole, axis=0))

    # Pickled objects travel through the same collectives.
    assert comm.allgather("x" * rank) == ["x" * other for other in range(size)]
    comm.Barrier()


# The later rounds meet a warm communicator.
for seed in range(3):
    check_statistics(seed)
