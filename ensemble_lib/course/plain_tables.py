"""Read a bundled table with NumPy alone, for exercises that also run in a browser."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ensemble_lib.course.materials import PACKAGE


def complete_rows(name: str, features: Sequence[str] = ()) -> tuple[NDArray[np.str_], ...]:
    """Return a table's features, or those named, and its target, as text. Rows with gaps are out.

    >>> X, y = complete_rows("penguins", ["body_mass_g"])
    >>> X.astype(float)[0], str(y[0]), len(y)
    (array([3750.]), 'Adelie', 342)
    """
    path = PACKAGE / "datasets" / "tables" / f"{name}.csv"
    header, *rows = np.loadtxt(path, dtype=str, delimiter=",", encoding="utf-8").tolist()
    chosen = [header.index(feature) for feature in features or header[:-1]]
    table = np.array(rows)[:, [*chosen, -1]]
    table = table[(table != "").all(axis=1)]
    return table[:, :-1], table[:, -1]
