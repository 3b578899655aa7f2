"""Where a link to one of the course's files leads, on the site."""

import posixpath
from pathlib import Path
from urllib.parse import unquote, urlsplit

from docutils.nodes import make_id

from ensemble_lib.teaching.site.contents import Notebook


class Links:
    """The pages that Sphinx wrote, and the sets, by the files that they were made from."""

    def __init__(self, site: Path, sets: list[Notebook]) -> None:
        self.pages = sorted(path.relative_to(site).as_posix() for path in site.rglob("*.html"))
        self._targets = {
            f"{name.removesuffix('.html')}.{ending}": name
            for name in self.pages
            for ending in ("md", "ipynb", "py")
        } | {f"exercises/{each.path.name}": each.address for each in sets}

    def follow(self, link: str, folder: str, top: str) -> str | None:
        """Return the address for a link that was written in `folder`, or None if it has no page.

        `top` is the site's own address, as seen from where the link will be.
        """
        address = urlsplit(link)
        # Jupyter and Sphinx name a heading differently.
        anchor = f"#{make_id(unquote(address.fragment))}" if address.fragment else ""
        if address.scheme or not address.path:
            return link if address.scheme else anchor
        path = posixpath.normpath(posixpath.join(folder, unquote(address.path)))
        return f"{top}/{self._targets[path]}{anchor}" if path in self._targets else None
