"""A learner's first two days, in a real browser. Between them the server is restarted."""

import re
import shutil
import sys
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import nbformat
import pytest

from ensemble_lib.course.layout import lay_out
from tests.journeys.lab import running_lab
from tests.journeys.links import prose

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
browsing = pytest.importorskip("playwright.sync_api", reason="the browser test needs Playwright")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="the browser test needs chromium on PATH"),
]
expect = browsing.expect
expect.set_options(timeout=90_000)

LESSON, SET = "notebooks/01_majority_voting.ipynb", "exercises/01_majority_voting.ipynb"
TRIAL, FORMULAS = "notebooks/trial.ipynb", "formulas.ipynb"
SCROLL_BAR = 15  # pixels, which a browser with no window does not set aside
TRIAL_CELLS = [
    """from ensemble_lib.plots import charts
from ensemble_lib.plots.widgets import progress, slider
def ramp(top=2):
    return charts.lines([0, 1], {"a": [0, 1 / top]}, title="Ramp", xlabel="x", ylabel="y")
slider(ramp, top=[0, 1, 2])""",
    """for _ in progress([1], "waiting"):
    input()
print("finished")""",
]
HEADING = "def cautious_verdicts(votes, lead):\n    "
BODY = "return np.sign(votes.sum(0)) * (abs(votes.sum(0)) >= lead)"
ENDLESS = """from ensemble_lib.course import feedback
feedback.SECONDS_ALLOWED = 3
def cautious_verdicts(votes, lead):
    while True:
        try: sum(range(10**5))
        except: pass"""
SLIPS = {
    "A lead of exactly `lead` is enough": HEADING + BODY.replace(">=", ">"),
    "Delete `raise NotImplementedError`": f"{HEADING}raise NotImplementedError\n    {BODY}",
    "changed places": HEADING.replace("votes, lead", "lead, votes") + BODY,
    "looking at ndarray": f"{HEADING}print('looking at', type(votes).__name__)",
    "a loop that never ends": ENDLESS,
}
RIGHT = f"""%%time
def predict(votes, lead):
    {BODY}
{HEADING}return predict(votes, lead)"""
FETCH = """from ensemble_lib.course import saved_answer
print("fetched", saved_answer(1, "cautious_verdicts")(np.array([[-1]]), 1))"""


def write_notebook(path, cells):
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)


class Lab:
    """A browser window on JupyterLab, 1,000 pixels wide."""

    def __init__(self, sitting):
        self.sitting, self.server = sitting, ExitStack()
        self.come_back_tomorrow()

    def come_back_tomorrow(self):
        """Stop the server, if it is running, and start the course again."""
        self.server.close()
        self.page = self.server.enter_context(self.sitting())
        self.tab = self.page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")

    @property
    def front(self):
        name = self.page.evaluate("jupyterapp.shell.currentWidget.id")
        return self.page.locator(f"[id='{name}']")

    def command(self, name, **arguments):
        self.page.evaluate("([n, a]) => void jupyterapp.commands.execute(n, a)", [name, arguments])

    def wait_for(self, path, condition="true"):
        """Wait until this document is in front, and the condition holds of its `context`."""
        self.page.wait_for_function(
            f"""path => {{
                const context = window.jupyterapp?.shell.currentWidget?.context;
                return context?.path === path && context.isReady && {condition};
            }}""",
            arg=path,
        )

    def wait_for_kernel(self, path):
        self.wait_for(path, "context.sessionContext.kernelDisplayStatus === 'idle'")

    def open(self, path):
        self.command("docmanager:open", path=path)
        self.wait_for_kernel(path)

    def wait_until_drawn(self):
        """Formulas and figures arrive after the kernel is ready, and push later cells down."""
        sizes = []
        while len(sizes) < 4 or len(set(sizes[-4:])) > 1:
            self.page.wait_for_timeout(400)
            sizes.append(self.front.evaluate("panel => panel.querySelectorAll('*').length"))

    def run_all(self):
        self.page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")

    def save(self):
        self.page.evaluate("() => jupyterapp.commands.execute('docmanager:save')")

    def run_cell(self, holding, new=None):
        """Press Shift+Enter in the cell that holds this text, after typing `new` over it."""
        self.front.locator(".jp-CodeCell .cm-content", has_text=holding).first.click()
        if new:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(new)
        self.page.keyboard.press("Shift+Enter")

    def answer(self, code):
        self.run_cell("def cautious_verdicts", code)
        self.run_cell("check(cautious_verdicts)")

    def move_slider(self, share):
        expect(self.front.locator(".noUi-state-tap")).to_have_count(0)  # deaf while it glides
        track = self.front.locator(".noUi-base").first
        track.click(position={"x": 1 + share * (track.bounding_box()["width"] - 2), "y": 1})

    def output(self, text):
        return self.front.locator(".jp-OutputArea-output", has_text=text).first

    def expect_slider(self, *, awake):
        cell = self.front.locator(".jp-OutputArea:has(.course-still)")
        expect(cell.locator("img.widget-image")).to_be_visible(visible=awake)
        expect(cell.locator(".jp-RenderedImage img")).to_be_visible(visible=not awake)
        expect(cell.get_by_text("To wake its slider")).to_be_visible(visible=not awake)
        picture = cell.locator("img:visible")
        expect(picture).to_have_js_property("naturalWidth", 1440)
        box, height = picture.bounding_box(), picture.evaluate("image => image.naturalHeight")
        assert box["width"] <= 720
        assert box["height"] == pytest.approx(box["width"] * height / 1440, abs=2)


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    """A course folder, and a way to sit down to it."""
    home = tmp_path_factory.mktemp("learner")
    folder = home / "my course"
    lay_out(folder)
    write_notebook(folder / TRIAL, [nbformat.v4.new_code_cell(source) for source in TRIAL_CELLS])

    @contextmanager
    def sitting():
        command = [sys.executable, "-m", "ensemble_lib", "start", folder.name]
        with running_lab(command, home, home) as server:
            page = window.new_page()  # an earlier sitting's tab stays open, as tabs do
            page.set_default_timeout(90_000)
            page.goto(server["page"])
            page.locator(".jp-Cell").first.wait_for(state="attached")
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            yield page

    with browsing.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        window = browser.new_context(viewport={"width": 1000, "height": 1000})
        yield SimpleNamespace(folder=folder, sitting=sitting, settings=home / "JUPYTER_CONFIG_DIR")
        browser.close()


@pytest.fixture(scope="module")
def lab(learner):
    window = Lab(learner.sitting)
    with window.server:
        yield window


# The first day. These are functions of one module, not two classes, so that one worker runs all.


def test_the_first_lesson_can_be_read_in_peace(lab):
    lab.wait_for_kernel(LESSON)
    lab.expect_slider(awake=False)
    assert "jp-mod-dirty" not in lab.tab.get_attribute("class")
    assert not lab.page.locator(".Toastify__toast").count()


def test_the_lesson_links_to_the_map_which_opens_rendered(lab):
    lab.front.get_by_role("link", name="the map").first.click()
    lab.wait_for("notebooks/README.md")
    expect(lab.front.get_by_role("heading", name="Notation")).to_be_visible()


def test_the_librarys_copy_says_what_it_is(lab):
    lab.command("docmanager:open", path="ensemble_lib/from_scratch.py")
    lab.wait_for("ensemble_lib/from_scratch.py")
    expect(lab.front.get_by_text("A COPY FOR READING")).to_be_in_viewport()


def test_running_the_lesson_wakes_its_slider(lab):
    lab.open(LESSON)
    lab.run_all()
    lab.expect_slider(awake=True)
    figure = lab.front.locator("img.widget-image")
    source = figure.get_attribute("src")
    lab.move_slider(0.5)
    expect(figure).not_to_have_attribute("src", source)
    assert not lab.front.locator("[data-mime-type*='stderr']").count()
    lab.save()


def test_a_progress_bar_shows_until_its_loop_ends(lab):
    lab.open(TRIAL)
    lab.command("notebook:run-all-cells")
    expect(lab.front.locator("progress")).to_be_visible()
    lab.front.locator(".jp-Stdin-input").press("Enter")
    expect(lab.output("finished")).to_be_visible()
    expect(lab.front.locator("progress")).to_have_count(0)


def test_an_error_in_a_sliders_function_shows_in_its_cell(lab):
    lab.move_slider(0)
    expect(lab.output("ZeroDivisionError")).to_be_visible()
    expect(lab.front.locator("img.widget-image")).to_be_hidden()
    lab.move_slider(0.5)
    lab.expect_slider(awake=True)
    lab.save()


def test_a_slider_whose_kernel_is_restarted_turns_into_its_still(lab):
    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.expect_slider(awake=False)


def test_a_set_looks_unrun_and_works_as_its_introduction_says(lab):
    lab.open(SET)
    expect(lab.front.locator("strong", has_text="First run the code cell")).to_be_visible()
    expect(lab.front.locator(".jp-CodeCell .jp-InputPrompt").first).to_have_text("[ ]:")
    lab.run_cell("import numpy")
    lab.answer(HEADING + BODY)
    expect(lab.output("PASSED: cautious_verdicts")).to_be_visible()


@pytest.mark.parametrize("feedback", SLIPS)
def test_a_slip_is_named_shown_or_stopped(lab, feedback):
    lab.answer(SLIPS[feedback])
    expect(lab.output(feedback)).to_be_visible()


def test_a_timed_answer_with_a_helper_stays_right_to_the_end_of_the_set(lab):
    lab.answer(RIGHT)
    expect(lab.output("PASSED: cautious_verdicts")).to_be_visible()
    lab.run_all()
    expect(lab.output("Total: 1 of")).to_be_attached()
    lab.save()


def test_the_tabs_of_a_lesson_and_its_exercises_differ(lab):
    tabs = lab.page.locator(".lm-TabBar-tabLabel", has_text="01_majority_voting.ipynb")
    prefixes = tabs.evaluate_all("all => all.map(t => getComputedStyle(t, '::before').content)")
    assert sorted(prefixes) == ['"Ex. "', "none"]


# The second day


def test_the_learner_is_back_where_they_left_off(lab):
    lab.come_back_tomorrow()
    lab.wait_for_kernel(SET)
    expect(lab.output("PASSED: cautious_verdicts")).to_be_visible()


def test_progress_says_that_the_cells_have_not_been_run_and_how_to_run_them(lab):
    lab.run_cell("import numpy")
    lab.run_cell("check_all(1)")
    expect(lab.output("NOT RUN")).to_contain_text("choose Run All Cells")
    lab.run_all()
    expect(lab.output("Total: 1 of")).to_be_attached()


def test_yesterdays_timed_answer_is_found(lab):
    lab.run_cell("check_all(1)", FETCH)
    expect(lab.output("fetched [-1]")).to_be_attached()


@pytest.mark.parametrize("path", [TRIAL, LESSON])
def test_saved_sliders_are_stills_and_no_error_shows(lab, path):
    lab.open(path)
    expect(lab.front.get_by_text("model not found")).to_be_attached()
    lab.expect_slider(awake=False)
    assert "widget" not in lab.front.inner_text().replace("plots.widgets", "")
    assert "jp-mod-dirty" not in lab.tab.get_attribute("class")


def test_the_slider_wakes_as_its_caption_says(lab):
    lab.page.get_by_role("menuitem", name="Run", exact=True).click()
    lab.page.get_by_role("menu").get_by_text("Run All Cells", exact=True).click()
    lab.expect_slider(awake=True)


def test_lesson_09_has_a_link_to_its_second_sitting(lab):
    lab.open("notebooks/09_random_forests.ipynb")
    lab.wait_until_drawn()
    lab.front.get_by_role("link", name="jump to it").click()
    expect(lab.front.locator("h1", has_text="Second sitting")).to_be_in_viewport()


def test_every_formula_fits_the_window(lab, learner):
    notebooks = [
        *learner.folder.glob("notebooks/*.ipynb"),
        *learner.folder.glob("exercises/**/*.ipynb"),
    ]
    formulas = sorted(
        {f for path in notebooks for f in re.findall(r"(?s)\$\$.+?\$\$", prose(path))}
    )
    write_notebook(
        learner.folder / FORMULAS, [nbformat.v4.new_markdown_cell("\n\n".join(formulas))]
    )
    lab.open(FORMULAS)
    drawn = lab.front.locator("mjx-container > mjx-math")
    expect(drawn).to_have_count(len(formulas))
    lab.page.evaluate("document.fonts.ready")
    spare = drawn.evaluate_all("all => all.map(m => m.parentNode.clientWidth - m.offsetWidth)")
    assert not [f for f, room in zip(formulas, spare, strict=True) if room < SCROLL_BAR]


def test_the_users_own_jupyter_settings_are_untouched(learner):
    written = {path.name for path in learner.settings.rglob("*") if path.is_file()}
    assert written <= {"jupyter_lab_config.json", "migrated"}
