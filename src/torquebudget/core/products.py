"""Products of many 3 x 3 matrices. NumPy takes five to ten times as long, with a call for each."""

from math import prod

import numpy as np

from torquebudget.core.compiled import rows, vector_kernel
from torquebudget.core.frames import Array


def times(left: Array, right: Array) -> Array:
    """``left @ right``, where ``right`` has a matrix for each of some first axes of ``left``."""
    assert right.size in (3 * right.shape[-1] * prod(left.shape[:n]) for n in range(left.ndim - 1))
    out = np.empty((*left.shape[:-1], right.shape[-1]))
    if out.size:
        columns = right.shape[-1]
        _times(rows(left, 3, 3), rows(right, 3, columns), out.reshape(-1, 3, columns))
    return out


def times_vectors(matrices: Array, vectors: Array) -> Array:
    """Each of ``(..., 3)`` vectors times its own matrix."""
    return times(matrices, vectors[..., None])[..., 0]


@vector_kernel
def _times(left: Array, right: Array, out: Array) -> None:
    run = len(left) // len(right)
    for k in range(len(right)):
        for j in range(right.shape[2]):
            x, y, z = right[k, 0, j], right[k, 1, j], right[k, 2, j]
            for q in range(np.uint64(k * run), np.uint64((k + 1) * run)):
                for i in range(3):
                    out[q, i, j] = left[q, i, 0] * x + left[q, i, 1] * y + left[q, i, 2] * z
