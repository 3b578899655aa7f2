"""The reader for browsers gives what the library's own loader does."""

import numpy as np
import pytest

from ensemble_lib.course import complete_rows
from ensemble_lib.datasets import NAMES, load


@pytest.mark.parametrize("name", NAMES)
def test_it_agrees_with_load(name):
    features, target = load(name)
    features = features.dropna()
    X, y = complete_rows(name)
    for ours, theirs in zip(
        [*X.T, y], [*dict(features).values(), target[features.index]], strict=True
    ):
        np.testing.assert_equal(ours.astype(theirs.to_numpy().dtype), theirs.to_numpy())


def test_named_features_come_in_that_order_and_only_their_gaps_count():
    names = ["body_mass_g", "bill_depth_mm"]
    X, _ = complete_rows("penguins", names)
    np.testing.assert_equal(X.astype(float), load("penguins")[0][names].dropna().to_numpy())
    assert len(X) > len(complete_rows("penguins")[0])
