"""Cut lines into cells with pandas's parser, and recover what it does not report.

It pads a short row without a word, and forgets the line on which a row began. Both follow
from counting: every separator or line break either ends a cell or is inside one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import compress, repeat
from typing import Any

import numpy as np
import pandas as pd

from ensemble_lib.datasets.reader.cells import Cells
from ensemble_lib.datasets.reader.numerals import EXACT_DIGITS, fitting_marks
from ensemble_lib.datasets.reader.options import MISSING, Options
from ensemble_lib.engine.arrays import Array, IntArray

OWN_GAP = str(-(2**63)).encode()  # pandas marks gaps with this number, and so may lose it

Row = tuple[int, list[str]]  # the line on which a row starts, and its cells


@dataclass(frozen=True)
class Plain:
    """A column whose numbers could mean nothing else, and the decimal marks that fit it."""

    name: str
    numbers: Array
    marks: set[str]


Column = Cells | Plain


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank: their columns, first lines and numbers of cells."""

    columns: list[Column]
    lines: IntArray
    widths: IntArray

    def row(self, i: int) -> list[str]:
        """Return one row's cells as text."""
        return [
            c.values[c.codes[i]] if isinstance(c, Cells) else str(c.numbers[i]).replace("nan", "")
            for c in self.columns[: self.widths[i]]
        ]

    def rows(self) -> list[Row]:
        """Return every row, with its line."""
        return [(line, self.row(i)) for i, line in enumerate(self.lines.tolist())]


@dataclass(frozen=True)
class Text:
    """Lines of a file, the number of each, and the character between cells."""

    lines: list[str]
    numbers: IntArray
    separator: str

    def without(self, numbers: Iterable[int]) -> "Text":
        """Leave out the lines with these numbers."""
        kept = ~np.isin(self.numbers, list(numbers))
        return Text(list(compress(self.lines, kept.tolist())), self.numbers[kept], self.separator)

    def parse(
        self,
        options: Options,
        *,
        width: int | None = None,
        n_rows: int | None = None,
        samples: Mapping[int, list[str]] = {},
    ) -> Grid:
        """Return the first `width` cells (None: all) of the first `n_rows` rows.

        `samples` has the first cells of the columns that may be read straight into numbers.
        """
        lines = self.lines if n_rows is None else self.lines[: 100 * n_rows]
        counts = np.fromiter(map(str.count, lines, repeat(self.separator)), int, len(lines))
        n_columns = width or 1 + int(counts[:n_rows].max(initial=0))
        while True:
            plain, written, n_read = self._cut(lines, n_columns, n_rows, samples, options)
            heights = 1 + _count("\n", written, n_read)
            starts = heights.cumsum() - heights
            starts, heights = starts[starts < len(lines)], heights[starts < len(lines)]
            before = np.append(0, counts.cumsum())
            inside = _count(self.separator, written, n_read)[: len(starts)]
            widths = 1 + before.take(starts + heights, mode="clip") - before[starts] - inside
            if width or widths.max(initial=0) <= n_columns:
                break
            n_columns = int(widths.max())
        for row in np.flatnonzero(heights > 1):
            cells = [cells[row] for cells in written.values()]
            self._check_quotes(cells, starts[row], heights[row], options)
        blank = self.separator + ' "\t\n\N{NO-BREAK SPACE}'
        is_filled = np.fromiter(map(bool, map(str.strip, lines, repeat(blank))), bool, len(lines))
        rows = np.flatnonzero(is_filled[starts] | (heights > 1))
        firsts = self.numbers[starts[rows]]
        columns: dict[int, Column] = {i: Cells.of("", c[rows], firsts) for i, c in written.items()}
        for i, (column, marks) in plain.items():
            numbers = column.iloc[rows]
            columns[i] = Plain("", numbers.to_numpy(float if numbers.hasnans else None), marks)
        return Grid([columns[i] for i in range(n_columns)], firsts, widths[rows])

    def _cut(
        self,
        lines: list[str],
        width: int,
        n_rows: int | None,
        samples: Mapping[int, list[str]],
        options: Options,
    ) -> tuple[dict[int, tuple[pd.Series, set[str]]], dict[int, Array], int]:
        """Return plain numbers with their marks, the other columns as written, and their length."""
        # The first line sets the width. The last closes any open quote, and is otherwise empty.
        edge, body = self.separator * width, "".join(lines).removesuffix("\n")
        data = f'{edge}\n{body}\n{edge}x"\n'.encode()
        known = {i: list(set(cells) - MISSING - {*options.missing}) for i, cells in samples.items()}
        marks = {i: fitting_marks(cells, options) for i, cells in known.items() if cells}
        decimal = "," if {","} in marks.values() and self.separator != "," else "."

        def read(columns: Iterable[int], **how: Any) -> pd.DataFrame:
            return pd.read_csv(
                BytesIO(data),
                sep=self.separator,
                engine="c",
                header=0,
                names=range(width + 1),
                usecols=list(columns),
                index_col=False,
                nrows=n_rows,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                low_memory=False,
                **how,
            )

        likely = [] if OWN_GAP in data else [i for i in marks if decimal in marks[i]]
        frame = read(
            range(width),
            dtype={i: object for i in range(width) if i not in likely},
            na_values=dict.fromkeys(likely, MISSING),
            decimal=decimal,
            dtype_backend="numpy_nullable",  # so that whole numbers with gaps are seen to be whole
        )
        plain = {i: (frame[i], marks[i]) for i in likely if _is_plain(frame[i], known[i], marks[i])}
        if again := [i for i in likely if i not in plain]:
            frame[again] = read(again, dtype=object)
        return plain, {i: frame[i].to_numpy() for i in range(width) if i not in plain}, len(frame)

    def _check_quotes(self, cells: list[str], start: int, height: int, options: Options) -> None:
        """Refuse a row that runs on only because a quote was left open."""
        written = "".join(self.lines[start : start + height])
        spanning = (cell.rstrip(" ").replace('"', '""') for cell in cells if "\n" in cell)
        if not all(written.partition(f'"{c}')[2].lstrip(" ").startswith('"') for c in spanning):
            line = int(self.numbers[start])
            raise ValueError(
                f"Line {line} seems to open a quote that is not closed. "
                f"Correct it, or pass {options.advise('skip_lines', [line])}."
            )


def _count(character: str, columns: dict[int, Array], n_rows: int) -> IntArray:
    """Count a character in the cells of each row."""
    total = np.zeros(n_rows, int)
    for cells in columns.values():
        if character in "".join(cells):
            total += np.fromiter(map(str.count, cells, repeat(character)), int, len(cells))
    return total


def _is_plain(parsed: pd.Series, sample: list[str], marks: set[str]) -> bool:
    """Tell whether pandas's numbers are certainly the ones that the cells stand for."""
    if parsed.dtype.kind not in "if" or not max(-parsed.min(), parsed.max()) < 10**EXACT_DIGITS:
        return False
    if parsed.dtype.kind == "f":
        return len(marks) == 1
    lengths = set(map(len, sample))
    may_be_padded = len(lengths) == 1 and min(lengths) > 2
    return not (may_be_padded and parsed.min() < 10 ** (min(lengths) - 1))
