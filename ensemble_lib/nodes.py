"""How a tree is stored, and how rows find their way down it."""

import numpy as np
from numba import njit

from ensemble_lib.arrays import Array, FloatArray, IntArray

# A tree is one array of these records, with the root first.
NODE = np.dtype(
    [
        ("threshold", "f8"),  # a row goes left if its value is <= the threshold
        ("feature", "u4"),
        ("left", "u4"),  # the right child is left + 1; in a leaf, left is 0
        ("value", "f8"),  # the mean target, or the number of the commonest class
        ("missing_left", "?"),  # where a row goes if its value is missing
        ("n_rows", "u4"),  # training rows that arrived here, copies included
        ("gain", "f8"),  # how much the split lowered n_rows x impurity
        ("mixture", "u4"),  # numbers the leaves that hold several classes, from 1
    ]
)
BLOCK = 256

# nogil lets threads run kernels side by side, and cache keeps the machine code on disk.
kernel = njit(nogil=True, cache=True, error_model="numpy")
# Helpers are pasted into the kernel that calls them. They create no arrays, so they can do
# without Numba's reference counting (_nrt), which would take over half of the time.
helper = njit(error_model="numpy", forceinline=True, _nrt=False)  # type: ignore[call-overload]
index = np.uint64  # an unsigned index spares Numba its check for negative ones


@kernel
def find_leaves(nodes: Array, X: FloatArray, rows: IntArray, leaves: IntArray) -> None:
    """Write the leaf that each of the given rows of X ends in.

    A block of rows descends together, a level at a time, so that the processor
    can work on one row while it waits for another's next node.
    """
    moving = np.empty(BLOCK, np.uint64)
    for start in range(0, len(rows), BLOCK):
        n_moving = min(BLOCK, len(rows) - start)
        for i in range(n_moving):
            moving[i], leaves[start + i] = start + i, 0
        while n_moving and nodes[0].left:
            for i in range(n_moving):
                node = nodes[index(leaves[moving[i]])]
                value = X[index(rows[moving[i]]), node.feature]
                goes_right = not node.missing_left if np.isnan(value) else value > node.threshold
                leaves[moving[i]] = node.left + goes_right
            n_moved, n_moving = n_moving, 0
            for i in range(n_moved):  # keep the rows that have not reached a leaf
                traveller = moving[index(n_moving)] = moving[i]
                n_moving += nodes[index(leaves[traveller])].left != 0


@kernel
def find_values(nodes: Array, X: FloatArray, rows: IntArray, values: FloatArray) -> None:
    """Write the tree's prediction for each of the given rows of X."""
    leaves = np.empty(len(rows), np.int64)
    find_leaves(nodes, X, rows, leaves)
    for i in range(len(rows)):
        values[i] = nodes[index(leaves[i])].value
