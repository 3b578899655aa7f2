"""Finish the pages that Sphinx wrote: point their links, typeset them, and add their slides."""

import posixpath
from copy import copy
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id

from ensemble_lib.teaching.site.contents import Notebook
from ensemble_lib.teaching.site.slides import slides_of
from ensemble_lib.teaching.site.templating import write
from ensemble_lib.teaching.site.typesetting import mark_up, set_formulas


def finish(site: Path, lessons: list[Notebook], sets: list[Notebook], node_modules: Path) -> None:
    """Rewrite every page, and make each lesson's slides from its page."""
    pages = {
        path.relative_to(site).as_posix(): BeautifulSoup(path.read_bytes(), "html.parser")
        for path in sorted(site.rglob("*.html"))
    }
    targets = {
        f"{name.removesuffix('.html')}.{ending}": name
        for name in pages
        for ending in ("md", "ipynb", "py")
    } | {f"exercises/{each.path.name}": each.address for each in sets}
    for name, page in pages.items():
        _point_links(page, posixpath.dirname(name), targets)
        mark_up(page)
    set_formulas([tag for page in pages.values() for tag in page.select(".math")], node_modules)
    _show_first_slider(pages)
    for name, page in pages.items():
        write(site / name, str(page))
    for lesson in lessons:
        slides = slides_of(pages[f"notebooks/{lesson.name}.html"], lesson)
        write(site / "notebooks" / f"{lesson.name}.slides.html", slides)


def _point_links(page: Tag, folder: str, targets: dict[str, str]) -> None:
    """Turn a link to one of the course's files into a link to its page, or else into plain text."""
    for link in page.select("article a.reference.external"):
        address = urlsplit(str(link["href"]))
        if address.scheme:
            continue
        path = posixpath.normpath(posixpath.join(folder, unquote(address.path)))
        # Jupyter and Sphinx name a heading differently.
        anchor = f"#{make_id(unquote(address.fragment))}" if address.fragment else ""
        if not address.path:
            link["href"] = anchor
        elif path in targets:
            link["href"] = f"{posixpath.relpath('.', folder or '.')}/{targets[path]}{anchor}"
        else:
            link.unwrap()


def _show_first_slider(pages: dict[str, BeautifulSoup]) -> None:
    """Put the first slider of the lessons on the home page."""
    sliders = [(name, tag) for name in pages for tag in pages[name].select("figure.slider")]
    for place in pages["index.html"].select(".taster") if sliders else []:
        name, slider = sliders[0][0], copy(sliders[0][1])
        link = place.select("a")[0]
        link["href"], link.string = name, pages[name].select("h1")[0].text.removesuffix("¶")
        for image in slider.select("img"):
            image["src"] = f"notebooks/{image['src']}"
        place.insert(0, slider)
        del place["hidden"]
