"""Replace values by their ranks, once, so that a tree's nodes only ever sort small integers.

A column with four different values needs just two bits for each cell. So a row's
ranks are packed side by side into 64-bit words, and far more of the table fits
in the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from ensemble_lib.arrays import FloatArray, IntArray
from ensemble_lib.nodes import BLOCK, helper, index, kernel

CELLS_AT_ONCE = 100_000  # short columns are sorted in groups, to save on calls


class Ranks(NamedTuple):
    """Each cell's place among its column's distinct values. Empty cells rank last."""

    words: IntArray  # a cell's rank is (words[word, row] >> shift) & mask
    layout: IntArray  # for each column: word, shift, mask, highest rank, empty cells' rank or -1


def rank_columns(X: FloatArray) -> Ranks:
    """Rank every column of X.

    >>> rank_columns(np.array([[7.5], [-1.0], [7.5], [np.nan], [3.0]])).words
    array([[2, 0, 2, 3, 1]])
    """
    n_rows, n_columns = X.shape
    most_words = 1 + n_columns // (64 // n_rows.bit_length())
    words, layout = np.zeros((most_words, n_rows), np.int64), np.empty((n_columns, 5), np.int64)
    step, n_bits = 1 + CELLS_AT_ONCE // n_rows, 0
    for first in range(0, n_columns, step):
        # fmin turns NaN into infinity, which NumPy sorts far faster.
        columns = np.fmin(X.T[first : first + step], np.inf, order="C")
        n_bits = pack(columns, np.sort(columns), words, layout[first:], n_bits)
    return Ranks(words[: 1 + n_bits // 64], layout)


@helper
def drop_repeats(values: FloatArray) -> int:
    """Move the distinct ones among sorted values to the front, and count them."""
    n_kept, previous = 0, -np.inf
    for value in values:
        values[index(n_kept)] = value
        n_kept, previous = n_kept + (value != previous), value
    return n_kept


@helper
def find_ranks(cells: FloatArray, values: FloatArray, ranks: IntArray) -> None:
    """Find the cells among the values by binary search, all taking each step together."""
    ranks[:], n_possible = 0, len(values)
    while n_possible > 1:
        half = n_possible // 2
        for i in range(len(cells)):
            ranks[i] += half * (values[index(ranks[i] + half)] <= cells[i])
        n_possible -= half


@kernel
def pack(
    columns: FloatArray, in_order: FloatArray, words: IntArray, layout: IntArray, n_bits: int
) -> int:
    """Add the columns' ranks after the first n_bits of each row, and return the new n_bits."""
    ranks = np.empty(BLOCK, np.int64)
    for c, column in enumerate(columns):
        values = in_order[c][: drop_repeats(in_order[c])]
        highest, width = len(values) - 1, 1
        while highest >> width:
            width += 1
        word, shift = divmod(n_bits, 64)
        if shift + width > 64:
            word, shift = word + 1, 0
        layout[c] = word, shift, (1 << width) - 1, highest, highest if values[-1] == np.inf else -1
        n_bits = 64 * word + shift + width
        for start in range(0, len(column), BLOCK):
            find_ranks(column[start : start + BLOCK], values, ranks)
            packed = words[word][start : start + BLOCK]
            for i in range(len(packed)):
                packed[i] |= ranks[i] << shift
    return n_bits
