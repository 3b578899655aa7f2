"""What a reader can take away: the course's wheel, and each notebook plain or ready for Colab."""

import re
import shutil
from pathlib import Path

import nbformat

from ensemble_lib.teaching.site.contents import Notebook
from ensemble_lib.teaching.site.links import Links
from ensemble_lib.teaching.site.programs import run_module
from ensemble_lib.teaching.site.templating import write

# Only the reader's browser knows where the site is, so colab.js puts that in for SITE_ADDRESS.
INSTALL = """\
# Run this cell first. It installs the course's library from the site that you got this from.
%pip install --quiet SITE_ADDRESS/downloads/{wheel}

from ensemble_lib.course.layout import copy_if_new, files_below
from ensemble_lib.course.materials import MATERIALS

for path in files_below(MATERIALS / "notebooks" / "data"):
    copy_if_new(path, path.relative_to(MATERIALS / "notebooks"))"""
LINK_TO_A_FILE = re.compile(r"\[([^][]+)\]\(([\w./-]+\.(?:ipynb|md|py)(?:#[^)]*)?)\)")


def build_wheel(hand_out: Path, work: Path, site: Path) -> Path:
    """Build a wheel from a hand-out, which has no solutions. It leaves out the notebooks."""
    project = shutil.copytree(hand_out, work / "wheel", ignore=shutil.ignore_patterns("*.ipynb"))
    run_module("hatchling", "build", "-t", "wheel", "-d", site / "downloads", folder=project)
    return next(site.glob("downloads/*.whl"))


def offer(notebook: Notebook, wheel: Path, links: Links) -> None:
    """Put a notebook beside the wheel, and its copy for Colab."""
    folder = wheel.parent / notebook.path.parent.name
    write(folder / notebook.path.name, notebook.path.read_bytes())
    write(folder / "colab" / notebook.path.name, for_colab(notebook.path, wheel.name, links))


def for_colab(path: Path, wheel: str, links: Links) -> str:
    """Return a copy that is unrun, and so spoils nothing, and that needs no file beside it."""

    def to_the_site(link: re.Match[str]) -> str:
        address = links.follow(link[2], path.parent.name, "SITE_ADDRESS")
        return f"[{link[1]}]({address})" if address else link[1]

    copy = nbformat.read(path, as_version=4)
    for cell in copy.cells:
        if cell.cell_type == "code":
            source = cell.source.replace('"../notebooks/data/', '"data/')
            cell.update(source=source, outputs=[], execution_count=None)
        else:
            cell.source = LINK_TO_A_FILE.sub(to_the_site, cell.source)
    copy.cells.insert(0, nbformat.v4.new_code_cell(INSTALL.format(wheel=wheel), id="install"))
    return nbformat.writes(copy)
