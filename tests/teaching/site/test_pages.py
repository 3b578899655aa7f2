"""The parts of the site that need no browser, and nothing from its extra."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from ensemble_lib.cli import main
from ensemble_lib.course.materials import MATERIALS
from ensemble_lib.course.notebook_code import code_in, read_cells
from ensemble_lib.teaching.sets import course_sets
from ensemble_lib.teaching.site import commands, frames
from ensemble_lib.teaching.site.contents import lessons_in, sets_in
from ensemble_lib.teaching.site.exercises import for_the_browser
from ensemble_lib.teaching.site.pages import fenced, notebook_page

SLIDER = """\
from ensemble_lib.plots.picture import Picture, panels
from ensemble_lib.plots.widgets import slider
def draw(a, b=0.5):
    return Picture(panels(height=1)[0], "", f"{word} {a} {b}")
slider(draw, a=[1, 2], b=[0.25, 0.5, 1.0])"""


def saved(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def test_a_slider_is_drawn_everywhere_as_its_cell_left_it(tmp_path):
    still = new_output("display_data", {"text/plain": "<Slider: a, b>"})
    lesson = saved(
        tmp_path / "lesson.ipynb",
        new_code_cell("word = 'early'"),
        new_code_cell(SLIDER, outputs=[still]),
        new_code_cell("word = 'late'"),
        new_code_cell("slider(draw, a=[7])", outputs=[still]),
        new_code_cell("raise SystemExit('nothing after the last slider need run')"),
    )
    frames.draw_sliders(lesson, tmp_path)
    alts = json.loads((tmp_path / "1/alts.json").read_bytes())
    assert alts == [f"early {a} {b}" for a in (1, 2) for b in (0.25, 0.5, 1.0)]
    assert len(list(tmp_path.glob("1/*.png"))) == 6
    assert json.loads((tmp_path / "1/controls.json").read_bytes()) == [
        {"name": "a", "labels": ["1", "2"], "start": 0},
        {"name": "b", "labels": ["0.25", "0.5", "1"], "start": 1},
    ]
    assert json.loads((tmp_path / "3/alts.json").read_bytes()) == ["late 7 0.5"]


def test_printed_text_stays_text(tmp_path):
    printed = new_output("stream", text="<script>alert(1)</script>")
    cells = new_markdown_cell("# Title"), new_code_cell("print(x)", outputs=[printed])
    page = notebook_page(saved(tmp_path / "lesson.ipynb", *cells), tmp_path, "")
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_a_page_has_one_title(tmp_path):
    texts = "# Title", "# Second sitting\n```python\n# a comment\n```"
    lesson = saved(tmp_path / "lesson.ipynb", *map(new_markdown_cell, texts))
    page = notebook_page(lesson, tmp_path, "")
    assert page.startswith("# Title")
    assert page.endswith(
        '\n## <span class="part">Second sitting</span>\n```python\n# a comment\n```'
    )


def test_no_text_can_end_its_fence():
    assert fenced("a\n```\nb", "python") == "````python\na\n```\nb\n````"


def test_the_map_describes_every_lesson():
    lessons = lessons_in(MATERIALS)
    assert lessons[0].title == "01 · Majority voting"
    assert [each.name for each in lessons if not (each.belief and each.minutes)] == []
    assert [each.part for each in lessons[12:14]] == ["Forests at work", "Beyond the forest"]


def test_the_sets_with_tasks_are_those_that_open_in_the_browser():
    in_browser = [each.name for each in sets_in(MATERIALS) if each.address.startswith("lite/")]
    assert in_browser == list(course_sets())


@pytest.mark.parametrize(("lack", "advice"), [("find_spec", "[site]"), ("which", "Node.js")])
def test_what_a_build_lacks_is_named(tmp_path, monkeypatch, capsys, lack, advice):
    for finder in ("find_spec", "which"):
        monkeypatch.setattr(commands, finder, lambda _, finder=finder: finder != lack)
    assert main(["site", str(tmp_path)]) == 1
    assert advice in capsys.readouterr().err


def folded_results(notebook):
    cells = read_cells(for_the_browser(notebook).encode())
    return [cell.source for cell in cells if "needs the full library" in cell.source]


@pytest.mark.parametrize("name", course_sets())
def test_each_experiment_that_a_browser_cannot_run_is_followed_by_its_result(name):
    notebook = MATERIALS / "exercises" / f"{name}.ipynb"
    code = code_in(read_cells(notebook.read_bytes()))
    cannot_run = [
        text
        for text in code
        if re.search(r"from (?!ensemble_lib.(course|voting))(ens|skl|sci|pan)", text)
    ]
    assert len(folded_results(notebook)) == len(cannot_run)


def test_such_a_result_is_the_worked_sets_and_an_own_set_gives_none_away(tmp_path):
    notebook = MATERIALS / "exercises" / "06_bagging.ipynb"
    assert "committees of 51: 22.6% wrong" in folded_results(notebook)[0]
    assert folded_results(shutil.copyfile(notebook, tmp_path / "hw1.ipynb")) == []
