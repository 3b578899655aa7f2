import numpy as np
from pytest import approx

from ensemble_lib.voting import vote_error
from tests.lessons.every_lesson import test_figures_are_labelled, test_sliders_redraw_at_both_ends


def test_every_villager_errs_but_the_arranged_village_does_not(lesson):
    assert (lesson.votes != lesson.truth).any(axis=1).all()
    assert (lesson.verdict == lesson.truth).all()


def test_the_village_beats_its_average_villager(lesson):
    assert lesson.village_is_wrong(lesson.wrong).mean() < 0.6 * lesson.wrong.mean()


def test_the_simulation_lands_on_the_formula(lesson):
    assert lesson.simulated == approx(lesson.chances, abs=0.005)
    assert np.argmax(lesson.chances) == 10


def test_numbers_quoted_in_the_prose(lesson):
    assert lesson.exact_error(3, 0.33) == approx(0.255, abs=0.0005)
    assert lesson.exact_error(15, 0.33) == approx(0.084, abs=0.0005)
    assert lesson.exact_error(3, 0.1) == approx(0.028)
    assert vote_error(101, 0.33) == approx(0.0002, abs=0.00005)
    assert vote_error(101, 0.55) == approx(0.84, abs=0.005)


def test_the_even_voter_never_helps(lesson):
    assert (lesson.ties_lose[1::2] > lesson.ties_lose[::2]).all()
    assert lesson.ties_tossed[1::2] == approx(lesson.ties_tossed[::2])


def test_another_seed_changes_the_simulation_and_not_the_conclusion(lesson, follow):
    again = follow("put `SEED = 1`", "SEED = 0", f"SEED = {lesson.SEED + 1}", n_cells=None)
    assert (again.wrong != lesson.wrong).any()
    assert again.village_is_wrong(again.many_trials).mean() == approx(0.084, abs=0.003)
