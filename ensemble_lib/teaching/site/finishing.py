"""Finish the pages that Sphinx wrote: point their links, typeset them, and add their slides."""

import posixpath
from copy import copy
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from ensemble_lib.teaching.site.contents import Notebook
from ensemble_lib.teaching.site.links import Links
from ensemble_lib.teaching.site.slides import slides_of
from ensemble_lib.teaching.site.templating import write
from ensemble_lib.teaching.site.typesetting import mark_up, set_formulas


def finish(site: Path, lessons: list[Notebook], links: Links, node_modules: Path) -> None:
    """Rewrite every page, and make each lesson's slides from its page."""
    pages = {name: BeautifulSoup((site / name).read_bytes(), "html.parser") for name in links.pages}
    for name, page in pages.items():
        _point_links(page, posixpath.dirname(name), links)
        mark_up(page)
    set_formulas([tag for page in pages.values() for tag in page.select(".math")], node_modules)
    _show_first_slider(pages)
    for name, page in pages.items():
        write(site / name, str(page))
    for lesson in lessons:
        slides = slides_of(pages[f"notebooks/{lesson.name}.html"], lesson)
        write(site / "notebooks" / f"{lesson.name}.slides.html", slides)


def _point_links(page: Tag, folder: str, links: Links) -> None:
    """Turn a link to one of the course's files into a link to its page, or else into plain text."""
    for link in page.select("article a.reference.external"):
        if address := links.follow(
            str(link["href"]), folder, posixpath.relpath(".", folder or ".")
        ):
            link["href"] = address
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
