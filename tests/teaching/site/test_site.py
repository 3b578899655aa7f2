"""A site of one lesson and its set, in a real browser. tests/benchmarks/website.py tries all."""

import re
import shutil
from importlib.util import find_spec
from zipfile import ZipFile

import nbformat
import pytest
from nbclient import NotebookClient

from ensemble_lib.cli import main
from ensemble_lib.course.materials import MATERIALS, SOLUTIONS
from ensemble_lib.course.notebook_code import code_in, read_cells
from ensemble_lib.teaching.sets import course_sets
from ensemble_lib.teaching.site.commands import EXTRA
from ensemble_lib.voting import vote_error
from tests.teaching.site.sliders import in_the_notebook, on_the_page
from tests.teaching.site.visiting import CHROMIUM, Exercises, Visit, expect, fetch_axe, marks_for

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (CHROMIUM and shutil.which("npm") and all(map(find_spec, EXTRA))),
        reason="the site's test needs chromium and npm on PATH, and the extra `site`",
    ),
]

NAME = "02_hoeffding_bound"
LESSON, SLIDES = f"notebooks/{NAME}.html", f"notebooks/{NAME}.slides.html"
SOURCE, WORKED = MATERIALS / "notebooks" / f"{NAME}.ipynb", SOLUTIONS / f"{NAME}.ipynb"
WRONG = """def parabola_bound(n_voters, error_rate):
    return error_rate * (1 - error_rate) / (n_voters * (0.5 - error_rate) ** 2 + 1e-300)"""
ENDLESS = """import ensemble_lib.course.feedback
ensemble_lib.course.feedback.SECONDS_ALLOWED = 3
def parabola_bound(n_voters, error_rate):
    while True:
        try:
            while True:
                pass
        except:
            pass"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "course"
    assert main(["site", str(folder), "--lessons", "2"]) == 0
    return folder


@pytest.fixture
def visit(site):
    with Visit(site).browser() as visit:
        yield visit
        assert visit.faults == []


def test_a_folder_in_use_is_left_alone(site, capsys):
    assert main(["site", str(site)]) == 1
    assert "is in use" in capsys.readouterr().err


def test_it_holds_only_what_was_asked_for_and_no_solution(site):
    assert {path.stem for path in site.rglob("[0-9]*.ipynb")} == {NAME}
    (wheel,) = site.glob("downloads/*.whl")
    with ZipFile(wheel) as archive:
        assert not [n for n in archive.namelist() if "solutions" in n or "teaching" in n]
        files = [archive.read(name) for name in archive.namelist()]
    files += [path.read_bytes() for path in site.rglob("*") if path.is_file()]
    secret = b"return min(variance / distance**2, 1.0)"
    assert secret in WORKED.read_bytes()
    assert not any(secret in data for data in files)


def test_the_pages_are_sound(visit, tmp_path):
    axe = fetch_axe(tmp_path)
    for name in ("index.html", "notebooks/README.html", LESSON, SLIDES):
        assert visit.audit(name, axe) == []


def test_search_finds_the_lesson(visit):
    page = visit.open("search.html?q=Markov")
    expect(page.locator(f"#search-results a[href*='{NAME}']").first).to_be_visible(timeout=30_000)


def test_a_result_waits_for_a_guess_except_in_print(visit):
    page = visit.open(LESSON)
    slider, form = page.locator("figure.slider"), page.locator("form.guess").first
    expect(slider).to_be_hidden()
    page.emulate_media(media="print")
    expect(slider).to_be_visible()
    page.emulate_media(media="screen")
    form.get_by_label("Your guess").fill("<b>no</b>")
    form.get_by_role("button", name="Commit").click()
    expect(slider).to_be_visible()
    page.reload()
    expect(form).to_contain_text("Your guess: <b>no</b>")
    form.get_by_role("button", name="Hide the result").click()
    expect(slider).to_be_hidden()
    expect(page.locator("#summary > h2")).to_be_hidden()
    page.locator(".toc-tree").get_by_role("link", name="Summary").click()
    expect(page.locator("#summary > h2")).to_be_in_viewport()
    expect(page.locator("#summary > h2")).to_be_visible()


def test_everything_shows_without_javascript(site):
    with Visit(site).browser(java_script_enabled=False) as visit:
        page = visit.open(LESSON)
        expect(page.locator("figure.slider img")).to_be_visible()
        expect(page.locator("div.math .katex").first).to_be_visible()


def test_every_frame_of_a_slider_is_the_notebooks(visit):
    (expected,) = in_the_notebook(SOURCE)
    assert len(set(expected.values())) == len(expected) > 10
    assert on_the_page(visit.open(LESSON)) == [expected]
    assert on_the_page(visit.open(SLIDES)) == [expected]


def test_the_keys_turn_the_slides_and_move_a_slider(visit):
    page = visit.open(SLIDES)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#slide-2")).to_be_in_viewport(ratio=0.9)
    page.get_by_role("slider").press("End")
    image = page.locator("figure.slider img")
    expect(image).to_have_attribute("alt", re.compile("λ = 1.5"), timeout=30_000)


def test_each_slide_prints_on_one_page(visit):
    page = visit.open(SLIDES)
    n_pages = len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))
    assert n_pages == page.locator("section").count()


def test_the_copy_for_colab_installs_the_wheel_of_this_site(visit, site):
    page = visit.open(LESSON)
    with page.expect_download() as download:
        page.get_by_role("link", name="For Colab").click()
    first, *rest = read_cells(download.value.path().read_bytes())
    (wheel,) = site.glob("downloads/*.whl")
    assert f"%pip install --quiet {visit.address}downloads/{wheel.name}\n" in first.source
    assert code_in(rest) == code_in(read_cells(SOURCE.read_bytes()))
    assert f"({visit.address}lite/notebooks/index.html?path={NAME}.ipynb)" in rest[-1].source
    assert "Then lesson 03 lets" in rest[-1].source  # which this site does not have


@pytest.mark.parametrize("folder", ["notebooks", "exercises"])
def test_a_copy_for_colab_finds_the_penguins_in_an_empty_folder(tmp_path, folder):
    from ensemble_lib.teaching.site.downloads import for_colab
    from ensemble_lib.teaching.site.links import Links

    text = for_colab(MATERIALS / folder / "13_your_own_data.ipynb", "", Links(tmp_path, []))
    notebook = nbformat.reads(text.replace("%pip", "# %pip"), as_version=4)
    (tmp_path / "content").mkdir()
    NotebookClient(notebook, store_widget_state=False).execute(cwd=tmp_path / "content")
    assert "347 rows" in nbformat.writes(notebook)


def test_a_set_is_solved_kept_and_graded(visit, tmp_path):
    page = visit.open(LESSON)
    page.locator(".tools").get_by_role("link", name="Exercises").click()
    exercises = Exercises(page)
    exercises.answer("parabola_bound", WRONG)
    assert "Hint:" in exercises.run_all()
    exercises.answer("parabola_bound", ENDLESS)
    exercises.command("notebook:clear-all-cell-outputs")
    assert "Look for a loop that never ends" in exercises.run_all()

    # A loop outside `check` is ended by a reload or a restart, and nobody has pressed Save.
    exercises.answer_as_in(WORKED)
    exercises.wait_until_saved()
    page.reload()
    exercises.wait()
    printed = exercises.run_all()
    assert "Total: 10 of 10 points" in printed
    assert f"{vote_error(50, 0.33):.5f}" in printed  # which the browser works out with no SciPy
    assert "the winner is wrong on 17% of the audition" in printed  # a real table, with no pandas
    n_mistakes = sum(len(task.mistakes) - bool(task.bug) for task in course_sets()[NAME].tasks)
    assert exercises.try_mistakes(WORKED.with_suffix(".py")) == f"{n_mistakes} mistakes tried"
    assert "It needs pandas" in exercises.run("from ensemble_lib.datasets import load")

    exercises.download(tmp_path / "kim")
    (row,) = marks_for(tmp_path / "kim", tmp_path / "marks")
    assert float(row["score"]) == 10, row
    page.get_by_role("link", name="All lessons").click()
    expect(page).to_have_url(f"{visit.address}index.html")
