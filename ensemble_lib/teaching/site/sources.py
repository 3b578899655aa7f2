"""Write the Markdown that Sphinx builds. It is laid out as the course is, so links carry over."""

import ast
import shutil
from collections import defaultdict
from pathlib import Path

from ensemble_lib.course.layout import NOT_FOR_READING
from ensemble_lib.teaching.site.contents import Notebook, lessons_in, sets_in
from ensemble_lib.teaching.site.pages import fenced, notebook_page, raw
from ensemble_lib.teaching.site.templating import render, write

MAP = "notebooks/README"
CREDITS = {
    "Credits for the tables": "ensemble_lib/datasets/tables/README",
    "The penguin survey": "notebooks/data/README",
}


def write_sources(hand_out: Path, worked: list[Path], source: Path, site: Path) -> None:
    """Write every page's Markdown to `source`, and its figures to `site`."""
    lessons, sets = lessons_in(hand_out), {each.name: each for each in sets_in(hand_out)}
    menu: dict[str, list[str]] = defaultdict(list, {"": [f"The map <{MAP}>"]})

    def add(caption: str, notebook: Notebook, folder: str, tools: str) -> None:
        page = f"{folder}/{notebook.name}"
        write(source / f"{page}.md", notebook_page(notebook.path, site / page, tools))
        menu[caption].append(page)

    for each in lessons:
        tools = render("tools.html", lesson=each, exercises=sets.get(each.name), project=None)
        add(each.part, each, "notebooks", tools)
    for each in sets.values():
        if not each.has_tasks:
            tools = render("tools.html", lesson=None, exercises=None, project=each)
            add("Projects", each, "exercises", tools)
    for path in worked:
        add("Worked answers", Notebook(path), "solutions", "<hr>")

    docs = [f"docs/{path.stem}" for path in sorted(hand_out.glob("docs/*.md"))]
    for page in [MAP, *docs, *CREDITS.values()]:
        (source / page).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(hand_out / f"{page}.md", source / f"{page}.md")
    _write_code_pages(hand_out / "ensemble_lib", source / "ensemble_lib")
    menu["Reference"] = [*docs, "ensemble_lib/index", *(f"{t} <{p}>" for t, p in CREDITS.items())]
    write(source / "index.md", _home_page(lessons, sets, menu))


def _write_code_pages(package: Path, folder: Path) -> None:
    paths = (path for path in package.glob("*.py") if path.name not in NOT_FOR_READING)
    modules = sorted(paths, key=lambda path: (path.stem != "from_scratch", path.stem))
    rows = ["| File | What it holds |", "|---|---|"]
    for path in modules:
        code = path.read_text("utf-8")
        write(folder / f"{path.stem}.md", f"# {path.name}\n\n{fenced(code, 'python')}")
        summary = (ast.get_docstring(ast.parse(code)) or "").partition("\n")[0]
        rows.append(f"| [`{path.name}`]({path.name}) | {summary} |")
    listing = fenced("\n".join([":hidden:", "", *(path.stem for path in modules)]), "{toctree}")
    write(folder / "index.md", "\n".join(["# The library's source", "", *rows, "", listing]))


def _home_page(
    lessons: list[Notebook], sets: dict[str, Notebook], menu: dict[str, list[str]]
) -> str:
    parts = defaultdict(list)
    for lesson in lessons:
        parts[lesson.part].append(lesson)
    others = [each for name, each in sets.items() if name not in {each.name for each in lessons}]
    home = render("home.html", lessons=lessons, parts=parts, sets=sets, others=others)
    trees = [
        fenced(
            "\n".join([":hidden:", f":caption: {caption}" * bool(caption), "", *pages]), "{toctree}"
        )
        for caption, pages in menu.items()
    ]
    return "\n\n".join(
        ["---\nhide-toc: true\n---", "# Voting, bagging and random forests", raw(home), *trees]
    )
