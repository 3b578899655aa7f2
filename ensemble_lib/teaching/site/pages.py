"""Turn a saved notebook into Markdown for Sphinx, and put its figures where the page will be."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from struct import unpack
from typing import Any

from ensemble_lib.course.notebook_code import Cell, read_cells
from ensemble_lib.teaching.site.frames import shows_slider
from ensemble_lib.teaching.site.templating import render, write


def fenced(text: str, language: str) -> str:
    """Return a block of Markdown that nothing in the text can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def raw(html: str) -> str:
    """Return Markdown that stands for this HTML."""
    return fenced(html, "{raw} html")


def notebook_page(notebook: Path, figures: Path, tools: str) -> str:
    """Return a notebook's page, with the HTML of `tools` after its first cell.

    `figures` is a folder beside the page, which already holds the frames of the sliders.
    """
    blocks = []
    for number, cell in enumerate(read_cells(notebook.read_bytes())):
        if cell.kind == "markdown":
            text = _with_attachments(cell)
            blocks.append(_without_titles(text) if number else text)
        elif cell.kind == "code":
            outputs = _outputs(cell, figures / str(number))
            blocks += ["::::cell", fenced(cell.source, "python"), *outputs, "::::"]
    return "\n\n".join([*blocks[:1], raw(tools), *blocks[1:]])


def _without_titles(text: str) -> str:
    """Make each top heading a part's, since Sphinx would list it as a page of its own."""
    pattern = r"(?ms)(^```.*?^```)|^# ([^\n]*)"
    return re.sub(pattern, lambda m: m[1] or f'## <span class="part">{m[2]}</span>', text)


def _with_attachments(cell: Cell) -> str:
    text = cell.source
    for name, versions in cell.saved.get("attachments", {}).items():
        for kind, data in versions.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(data)}")
    return text


def _outputs(cell: Cell, folder: Path) -> Iterator[str]:
    for number, output in enumerate(cell.saved.get("outputs", [])):
        data = {kind: "".join(text) for kind, text in output.get("data", {}).items()}
        if "image/png" in data:
            is_slider = shows_slider(cell) and data["text/plain"].startswith("<Slider")
            yield raw(_figure(data, output["metadata"], folder / f"output-{number}.png", is_slider))
            if is_slider:
                return  # what follows is a caption on how to wake it
        elif "text/markdown" in data:
            yield data["text/markdown"]
        elif "text/html" in data:
            yield raw(f'<div class="table-wrapper output">{data["text/html"]}</div>')
        elif text := "".join(output.get("text", data.get("text/plain", ""))).rstrip():
            yield raw(render("printed.html", lines=text.splitlines()))


def _figure(data: dict[str, str], metadata: Any, path: Path, is_slider: bool) -> str:
    png, notes = b64decode(data["image/png"]), metadata.get("image/png", {})
    write(path, png)
    width, height = unpack(">II", png[16:24])  # from the PNG's header, so that the page never jumps
    shown = notes.get("width", width)
    return render(
        "figure.html",
        address="/".join(path.parts[-3:]),
        alt=notes.get("alt", data.get("text/plain", "")),
        size=(shown, round(height * shown / width)),
        controls=json.loads(path.with_name("controls.json").read_bytes()) if is_slider else [],
    )
