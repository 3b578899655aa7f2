"""Build the site from a hand-out, so that it can hold nothing that a class would not be given."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from ensemble_lib.teaching.handout import release
from ensemble_lib.teaching.sets import ExerciseSet, course_sets
from ensemble_lib.teaching.site import frames
from ensemble_lib.teaching.site.contents import Notebook, lessons_in, sets_in
from ensemble_lib.teaching.site.downloads import build_wheel, offer
from ensemble_lib.teaching.site.finishing import finish
from ensemble_lib.teaching.site.links import Links
from ensemble_lib.teaching.site.lite import build_lite
from ensemble_lib.teaching.site.programs import fetch_from_npm, run_module
from ensemble_lib.teaching.site.sources import write_sources
from ensemble_lib.teaching.site.templating import STATIC, write

FONT = ("LICENSE", "wght*.css", "files/*-wght-*")
BORROWED = {  # from npm's packages; borrowed.css brings them in
    "@fontsource-variable/inconsolata": FONT,
    "@fontsource-variable/inter": FONT,
    "katex": ("LICENSE", "dist/katex.min.css", "dist/fonts/*.woff2"),
}


def build_site(
    folder: Path, numbers: list[int] | None, chosen: list[ExerciseSet], with_solutions: bool
) -> Iterator[str]:
    """Build the site, naming each step as it begins. A failed build leaves nothing behind."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ValueError(f"{folder} is in use. Remove it, or name a new or empty folder.")
    with TemporaryDirectory() as name:
        work = Path(name)
        hand_out, site = work / "hand-out", work / "site"
        yield "Proving the sets."
        list(release(hand_out, numbers, chosen))
        lessons, sets = lessons_in(hand_out), sets_in(hand_out)
        solved = course_sets() | {each.name: each for each in chosen if each.is_own}
        worked = [solved[s.name].notebook for s in sets if with_solutions and s.name in solved]

        yield "Fetching the fonts, KaTeX and Pyodide."
        node_modules, wheel = fetch_from_npm(work), build_wheel(hand_out, work, site)

        yield "Running the lessons, to draw their sliders."
        draw_sliders(lessons, site)

        yield "Writing the pages and the slides."
        write_sources(hand_out, worked, work / "source", site)
        run_sphinx(work / "source", node_modules, site)
        links = Links(site, sets)
        finish(site, lessons, links, node_modules)
        for notebook in [*lessons, *(each for each in sets if not each.has_tasks)]:
            offer(notebook, wheel, links)

        yield "Building JupyterLite."
        build_lite([each for each in sets if each.has_tasks], wheel, node_modules, site)
        write(site / ".nojekyll", "")  # or GitHub Pages may drop the folder _static
        shutil.copytree(site, folder, dirs_exist_ok=True)


def draw_sliders(lessons: list[Notebook], site: Path) -> None:
    """Run each lesson in a process of its own, several at a time."""

    def draw(lesson: Notebook) -> None:
        figures = site / "notebooks" / lesson.name
        run_module(frames.__name__, lesson.path, figures, folder=lesson.path.parent)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        list(pool.map(draw, lessons))


def run_sphinx(source: Path, node_modules: Path, site: Path) -> None:
    """Build the Markdown in `source`, with the course's styles and those that it borrows."""
    shutil.copyfile(Path(__file__).with_name("sphinx_settings.py"), source / "conf.py")
    shutil.copytree(STATIC, source / "_static")
    for package, patterns in BORROWED.items():
        for path in (p for each in patterns for p in (node_modules / package).glob(each)):
            below = path.relative_to(node_modules / package)
            write(source / "_static" / Path(package).name / below, path.read_bytes())
    run_module("sphinx", "--quiet", "--doctree-dir", "../doctrees", ".", site, folder=source)
