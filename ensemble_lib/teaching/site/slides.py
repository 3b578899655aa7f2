"""Make slides from a lesson's page: its question, predictions, formulas, figures and summary."""

from collections.abc import Iterator
from typing import NamedTuple

from bs4 import Tag

from ensemble_lib.teaching.site.contents import Notebook
from ensemble_lib.teaching.site.templating import render

# In characters. More than ROOM is for reading, not for a wall.
ROOM, FORMULA, SHORT_QUESTION = 760, 170, 130
SUMMARIES = ("Summary", "in brief")  # how the headings of those sections end


class Slide(NamedTuple):
    """A slide's kind is its class in the style sheet."""

    kind: str
    heading: str
    parts: list[Tag]


def slides_of(page: Tag, lesson: Notebook) -> str:
    """Return the page of slides, which goes beside the lesson's and shares its figures."""
    top = page.select("article > section")[0]
    slides = [Slide("opening", lesson.title, top.select(":scope > p:first-of-type"))]
    if aims := top.select(":scope > :is(.math-wrapper, p:has(+ ul), ul)"):
        slides.append(Slide("summary", "Where we are going", aims))
    for section in top.select(":scope > section"):
        heading = section.select("h2")[0].text.removesuffix("¶")
        if heading.endswith(SUMMARIES):
            slides.append(
                Slide(
                    "summary",
                    heading,
                    section.select(":scope > :is(ul, ol, :has(~ :is(ul, ol)):not(h2, span))"),
                )
            )
        else:
            slides += [Slide(kind, heading, parts) for kind, parts in _beats(section)]
        if heading == "Summary":
            break
    return render("slides.html", lesson=lesson, slides=slides)


def _beats(section: Tag) -> list[tuple[str, list[Tag]]]:
    """Return the kind and the parts of each slide that a section makes."""
    beats: list[tuple[str, list[Tag]]] = []
    asked: list[Tag] = []  # printed numbers are shown only as the answer to a prediction
    for tag in section.select(
        "section > :is(.predict, .cell, .math-wrapper, ol, ul, .table-wrapper)"
    ):
        kinds = tag.get_attribute_list("class")
        if "predict" in kinds:
            asked = [tag]
            # A short question leans on the paragraph before it.
            beats.append(("prediction", _led_in(tag) if _size(asked) < SHORT_QUESTION else asked))
        elif "cell" in kinds:
            results = list(_results(tag, asked))
            beats, asked = beats + results, [] if results else asked
        else:
            parts, last = _with_its_sentence(tag), beats[-1][1] if beats else []
            goes_on = last and last[-1] is parts[0].find_previous_sibling()
            if goes_on and beats[-1][0] == "argument" and _size(last + parts) <= ROOM:
                last += parts
            else:
                beats.append(("argument", parts))
    return beats


def _results(cell: Tag, asked: list[Tag]) -> Iterator[tuple[str, list[Tag]]]:
    printed, figures = cell.select("pre.output") if asked else [], cell.select("figure, div.output")
    if printed and not figures:
        yield "answer", [*asked, *printed]
    for number, figure in enumerate(figures):
        yield "result", [figure] if number else [figure, *printed]


def _with_its_sentence(tag: Tag) -> list[Tag]:
    """Return a formula, a list or a table, between its lead-in and the end of its sentence."""
    parts, after = _led_in(tag), tag.find_next_sibling()
    if after and _is_prose(after) and after.text[:1].islower() and _size([*parts, after]) <= ROOM:
        return [*parts, after]
    return parts


def _led_in(tag: Tag) -> list[Tag]:
    before = tag.find_previous_sibling()
    return [before, tag] if before and _is_prose(before) and _size([before, tag]) <= ROOM else [tag]


def _is_prose(tag: Tag) -> bool:
    return tag.name == "p" and not tag.has_attr("class")


def _size(parts: list[Tag]) -> int:
    """Estimate the room that parts take on a slide, as the characters that would fill it."""
    unseen = sum(len(tag.text) for part in parts for tag in part.select(".katex-mathml"))
    rows = sum(len(part.select("li, tr")) for part in parts)
    formulas = sum(len(part.select("div.math")) for part in parts)
    return sum(len(part.text) for part in parts) - unseen + 30 * rows + FORMULA * formulas
