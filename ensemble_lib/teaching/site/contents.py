"""What a hand-out holds, which is all that its site may show."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ensemble_lib.course.notebook_code import code_in, read_cells

PART = re.compile(r"\| \*\*(.+?)\*\*")
ROW = re.compile(r"\| \[.+?\]\((\w+)\.ipynb\)[^|]*\| (.+?) \| (.+?) \|")


@dataclass(frozen=True)
class Notebook:
    """A lesson or a set. The map gives a lesson its part, its belief and its minutes."""

    path: Path
    part: str = "More lessons"
    belief: str = ""
    minutes: str = ""

    @property
    def name(self) -> str:
        """The file's name, without its ending."""
        return self.path.stem

    @property
    def title(self) -> str:
        """The heading that the notebook opens with, or else its name."""
        heading = re.match(r"# (.+)", read_cells(self.path.read_bytes())[0].source)
        return heading[1] if heading else self.name

    @property
    def has_tasks(self) -> bool:
        """Whether it calls `check`. A project does not, and needs the full library."""
        code = "\n".join(code_in(read_cells(self.path.read_bytes())))
        return bool(re.search(r"^check\(", code, re.MULTILINE))

    @property
    def address(self) -> str:
        """Where a set opens, from the top of the site."""
        if self.has_tasks:
            return f"lite/notebooks/index.html?path={quote(self.path.name)}"
        return f"exercises/{quote(self.name)}.html"


def lessons_in(hand_out: Path) -> list[Notebook]:
    """Return the lessons in order, with what the map says of each."""
    said, part = {}, Notebook.part
    for line in (hand_out / "notebooks" / "README.md").read_text("utf-8").splitlines():
        if match := PART.match(line):
            part = match[1]
        elif match := ROW.match(line):
            said[match[1]] = part, match[2], match[3]
    paths = sorted(hand_out.glob("notebooks/*.ipynb"))
    return [Notebook(path, *said.get(path.stem, ())) for path in paths]


def sets_in(hand_out: Path) -> list[Notebook]:
    """Return the sets and the projects, an instructor's own last."""
    return [Notebook(path) for path in sorted(hand_out.glob("exercises/*.ipynb"))]
