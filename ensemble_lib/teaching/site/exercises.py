"""Make the copy of a set that opens in a browser."""

import re
from pathlib import Path

import nbformat

from ensemble_lib.teaching.sets import course_sets
from ensemble_lib.teaching.site.templating import render
from ensemble_lib.teaching.worked import cells_of

KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
NEEDS_THE_LIBRARY = re.compile(r"(?s)from ensemble_lib\.(tree|bagging|forest) .*\nif passes\(")


def for_the_browser(path: Path) -> str:
    """Say where work is kept, and what each experiment that cannot run there would print."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata["kernelspec"] = KERNEL
    results, cells = _experiments(path.stem), []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.source in results:
            text = render("result.md", printed=results[cell.source])
            cells.append(nbformat.v4.new_markdown_cell(text, id=f"{cell.id}-result"))
    cells.insert(1, nbformat.v4.new_markdown_cell(render("in_browser.md"), id="browser"))
    notebook.cells = cells
    return nbformat.writes(notebook)


def _experiments(name: str) -> dict[str, str]:
    """Map their code to what they printed. An instructor's own set keeps its outputs to itself."""
    cells = cells_of(course_sets()[name].notebook) if name in course_sets() else []
    return {
        cell.source: "".join("".join(output["text"]) for output in cell.saved["outputs"])
        for cell in cells
        if cell.kind == "code" and NEEDS_THE_LIBRARY.search(cell.source)
    }
