"""Feedback on the exercises: `check(function)`, `check_all(lesson)` and `passes(*functions)`.

`saved_answer(lesson, name)` fetches an answer from an earlier set, `complete_rows` reads a bundled
table without pandas, and `load_set` opens the notebook of a set that your instructor wrote.
"""

import sys

from ensemble_lib.course import in_browser
from ensemble_lib.course.earlier_answers import saved_answer
from ensemble_lib.course.feedback import check, check_all, passes
from ensemble_lib.course.plain_tables import complete_rows
from ensemble_lib.course.task_cases import load_set

__all__ = ["check", "check_all", "complete_rows", "load_set", "passes", "saved_answer"]

if sys.platform == "emscripten":
    in_browser.set_up()
