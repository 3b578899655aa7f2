"""Time what a learner calls, beside scikit-learn where it has the same tool. On an idle machine:

python -m tests.benchmarks.everyday
"""

import io
import os
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn import ensemble, inspection, tree

from ensemble_lib import diagnostics, voting
from ensemble_lib.bagging import BaggingClassifier
from ensemble_lib.course.feedback import practise
from ensemble_lib.course.task_cases import practice_exams
from ensemble_lib.datasets import load
from ensemble_lib.forest import RandomForestClassifier, RandomForestRegressor
from ensemble_lib.plots.picture import Picture
from ensemble_lib.plots.widgets import Slider
from ensemble_lib.teaching.sets import course_sets
from ensemble_lib.tree import DecisionTreeClassifier
from tests.benchmarks.cases import classes
from tests.benchmarks.forests import print_row, seconds, side_by_side
from tests.lessons.conftest import NOTEBOOKS, run_lesson

COMPILE = "from ensemble_lib.forest import compile_kernels; compile_kernels()"


def calls(X, y):
    """Return our version of each call on a DataFrame, and scikit-learn's if it has one."""
    ours, theirs = RandomForestClassifier().fit(X, y), ensemble.RandomForestClassifier()
    theirs.set_params(max_features="log2").fit(X, y)
    hard = RandomForestClassifier(voting="hard").fit(X, y)
    number = y.factorize()[0].astype(float)
    regressor = RandomForestRegressor().fit(X, number)
    votes = ours.member_predictions(X).astype(str)
    fitting = {
        "one tree": (DecisionTreeClassifier(), tree.DecisionTreeClassifier()),
        "bagging, 10 trees": (BaggingClassifier(), ensemble.BaggingClassifier()),
        "a forest": (ours, theirs),
    }
    named = ("error_curve", "out_of_bag_curve", "strength_and_correlation")
    return {
        **{f"fit {name}": [partial(m.fit, X, y) for m in pair] for name, pair in fitting.items()},
        "predict": [partial(model.predict, X) for model in (ours, theirs)],
        "predict, hard vote": [partial(model.predict, X) for model in (hard, theirs)],
        "predict one row": [partial(model.predict, X[:1]) for model in (ours, theirs)],
        "feature_importances_": [lambda m=m: m.feature_importances_ for m in (ours, theirs)],
        "permutation_importance": [
            partial(diagnostics.permutation_importance, ours, X, y),
            partial(inspection.permutation_importance, theirs, X, y, n_repeats=1),
        ],
        **{name: [partial(getattr(diagnostics, name), ours, X, y)] for name in named},
        "prediction_intervals": [
            partial(diagnostics.prediction_intervals, regressor, X, number, X)
        ],
        "proximities, up to 5,000 rows": [partial(diagnostics.proximities, ours, X[:5000])],
        "majority_vote, 100 voters": [partial(voting.majority_vote, votes)],
        "vote_error, one T per row": [partial(voting.vote_error, np.arange(len(y)) + 1, 0.49)],
    }


def time_calls():
    def cell(ours, theirs=None):
        time = seconds(ours)
        return f"{1000 * time:.3g} ms" + (f" ({seconds(theirs) / time:.1f}x)" if theirs else "")

    small, large = (calls(*load(name)) for name in ("sonar", "letter_recognition"))
    print_row(["call", "sonar, 208 rows", "letters, 20,000 rows"])
    print_row(["---"] * 3)
    for name in small:
        print_row([name, cell(*small[name]), cell(*large[name])])


def time_growth_and_threads():
    X, y = classes(1_000_000, 20, 2)
    forests = RandomForestClassifier, ensemble.RandomForestClassifier
    fits = [
        partial(forest(6, max_features=4).fit, X[:n], y[:n])
        for n in (10**4, 10**5, 10**6)
        for forest in forests
    ]
    for forest, times in zip(forests, side_by_side(*fits, rounds=7).reshape(3, 2).T, strict=True):
        growth = ", ".join(f"{later / sooner:.1f}x" for sooner, later in pairwise(times))
        print(f"{forest.__module__}: from 10,000 to 100,000 to 1,000,000 rows, {growth}")
    tables = {"100,000 x 20": (X[:100_000], y[:100_000]), "10,000 x 20": (X[:10_000], y[:10_000])}
    names = "letter_recognition", "satellite", "vehicle", "sonar"
    for name, table in (tables | {name: load(name) for name in names}).items():
        fits = [partial(RandomForestClassifier(n_jobs=n_jobs).fit, *table) for n_jobs in (1, 2)]
        one, two = side_by_side(*fits, at_least=2)
        print(f"Two threads on {name}: {one / two:.2f}x one, which takes {1000 * one:.0f} ms")


def time_lessons_and_checks():
    redraws, figures = [], []
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        with redirect_stdout(io.StringIO()):
            shown = run_lesson(path, 0).shown
        figures += [(seconds(p.png, 0.01), p.title) for p in shown if isinstance(p, Picture)]
        for slider in (each for each in shown if isinstance(each, Slider)):
            for end in (0, -1):
                for control in slider.controls.values():
                    control.index = end % len(control.options)
                redraws.append((seconds(slider.redraw, 0.3), path.stem))
    checks = [
        (seconds(partial(practise, practice_exams()[task.name], task.solution), 0.01), task.name)
        for each in course_sets().values()
        for task in each.tasks
    ]
    for name, times in {"slider": redraws, "figure": figures, "check": checks}.items():
        print("Slowest {}: {:.3f} s ({})".format(name, *max(times)))


def time_starting():
    def run(code, **variables):
        command = [sys.executable, "-c", code]
        return seconds(partial(subprocess.run, command, check=True, env=os.environ | variables), 2)

    for module in ("voting", "course", "plots.charts", "forest"):
        print(f"import ensemble_lib.{module}: {run(f'import ensemble_lib.{module}'):.2f} s")
    with tempfile.TemporaryDirectory() as cache:
        for name in ("First compile", "From the cache"):
            print(f"{name}, imports included: {run(COMPILE, NUMBA_CACHE_DIR=cache):.1f} s")


if __name__ == "__main__":
    time_calls()
    time_growth_and_threads()
    time_lessons_and_checks()
    time_starting()
