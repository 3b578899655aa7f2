"""Measure the website, and try all of it in Chromium.

python -m tests.benchmarks.website host/course           build it if need be, and measure
python -m tests.benchmarks.website host/course pages     audit every page
python -m tests.benchmarks.website host/course sliders   compare every frame with the notebook's
python -m tests.benchmarks.website host/course sets      solve and grade every set, and get it wrong
"""

import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ensemble_lib import cli
from ensemble_lib.course.materials import MATERIALS
from ensemble_lib.teaching.sets import course_sets
from tests.teaching.site.sliders import in_the_notebook, on_the_page
from tests.teaching.site.visiting import NOTEBOOK, PHONE, Exercises, Visit, fetch_axe, marks_for


def lessons_of(site):
    return sorted(path.stem for path in site.glob("downloads/notebooks/*.ipynb"))


def measure(site):
    sizes = {}
    for lesson in lessons_of(site):
        with Visit(site).browser(viewport=PHONE) as visit:
            visit.open(f"notebooks/{lesson}.html").wait_for_load_state("networkidle")
            sizes[lesson] = visit.n_bytes
    largest = max(sizes, key=sizes.get)
    print(f"largest first view: {sizes[largest] / 1e6:.2f} MB, uncompressed ({largest})")
    for _ in range(3):
        with Visit(site).browser() as visit:
            page = visit.open(f"notebooks/{lessons_of(site)[0]}.html")
            visit.n_bytes, start = 0, time.perf_counter()
            page.locator(".tools").get_by_role("link", name="Exercises").click()
            Exercises(page)
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
            page.wait_for_function(f"/NOT (STARTED|YET):/.test({NOTEBOOK}.model.toString())")
            seconds = time.perf_counter() - start
            print(f"click to first check: {seconds:.1f} s, {visit.n_bytes / 1e6:.1f} MB")
    return []


def pages(site):
    with TemporaryDirectory() as folder:
        axe = fetch_axe(folder)
    with Visit(site).browser() as visit:
        for name in visit.pages():
            yield from visit.audit(name, axe)
        print(f"{len(visit.pages())} pages")


def sliders(site):
    for lesson in lessons_of(site):
        expected = in_the_notebook(MATERIALS / "notebooks" / f"{lesson}.ipynb")
        with Visit(site).browser() as visit:
            for name in (f"notebooks/{lesson}.html", f"notebooks/{lesson}.slides.html"):
                if on_the_page(visit.open(name)) != expected:
                    yield f"{name}: a slider does not show what the notebook's does"
        print(lesson, "frames:", *map(len, expected))


def sets(site):
    """In order and in one profile, since a set may fetch the answers saved in earlier ones."""
    offered = [
        s for s in course_sets().values() if (site / "lite/files" / s.notebook.name).exists()
    ]
    with Visit(site).browser() as visit, TemporaryDirectory() as folder:
        for each in offered:
            exercises = Exercises(visit.open(f"lite/notebooks/index.html?path={each.name}.ipynb"))
            exercises.answer_as_in(each.notebook)
            printed, points = exercises.run_all(), sum(each.outline.tasks.values())
            is_sound = not any(word in printed for word in ("traceback", "will run once"))
            if not (is_sound and f"Total: {points} of {points} points" in printed):
                yield f"{each.name}:\n{printed}"
            exercises.download(Path(folder, "kim"))
            said = exercises.try_mistakes(each.files[1])
            if not re.fullmatch(r"[1-9]\d* mistakes tried", said):
                yield f"{each.name}:\n{said}"
            print(each.name, f"passes; {said.splitlines()[-1]};", end=" ")
            print(printed.count("as far as this cell"), "cells need the full library")
        for row in marks_for(Path(folder, "kim"), Path(folder, "marks")):
            print("graded:", *row.values())
            if row["score"] != row["max_score"]:
                yield f"the grader disagrees with `check`: {row}"
        yield from visit.faults


def main(folder, job="measure"):
    site, start = Path(folder).resolve(), time.perf_counter()
    if not site.exists():
        if cli.main(["site", str(site)]):
            return 1
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        print(f"build: {time.perf_counter() - start:.0f} s, {size / 1e6:.0f} MB")
    n_faults = 0
    for fault in {"measure": measure, "pages": pages, "sliders": sliders, "sets": sets}[job](site):
        print(fault)
        n_faults += 1
    return n_faults > 0


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(main(*sys.argv[1:]))
