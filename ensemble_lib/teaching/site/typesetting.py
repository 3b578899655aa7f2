"""Mark up a page for the style sheet, and set its formulas."""

import json
import re
from itertools import cycle
from pathlib import Path

from bs4 import BeautifulSoup, NavigableString, Tag

from ensemble_lib.teaching.site.programs import run

KATEX = """
const formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
const set = ([tex, displayMode]) => require("katex").renderToString(tex, {displayMode});
console.log(JSON.stringify(formulas.map(set)));
"""
LONG_CELL = 40  # characters


def mark_up(page: BeautifulSoup) -> None:
    """Name the parts that Markdown cannot, and mend what screen readers and phones would miss."""
    for label in page.select("p > strong:first-child"):
        if label.text == "Predict." and label.parent:
            label.parent["class"] = "predict"
    for caption in page.select("p.caption[role=heading]"):
        caption["aria-level"] = "2"  # which Sphinx leaves out
    for wide in page.select("article pre, .table-wrapper, div.math"):
        wide["tabindex"] = "0"  # so that a keyboard can scroll it
    for code in page.select(".highlight pre"):
        _split_into_lines(code)
    for table in page.select("table.docutils"):
        _label_cells(table)
    for formula in page.select("span.math"):
        _keep_with_its_punctuation(formula, page)


def set_formulas(formulas: list[Tag], node_modules: Path) -> None:
    """Replace each formula's TeX with KaTeX's HTML."""
    asked = [(tag.text.strip()[2:-2], tag.name == "div") for tag in formulas]  # less \( and \)
    answers = run("node", "-e", KATEX, folder=node_modules.parent, given=json.dumps(asked))
    for tag, html in zip(formulas, json.loads(answers), strict=True):
        _fill(tag, html)


def _split_into_lines(code: Tag) -> None:
    """Give each line its indent, so that one which must wrap can do so further in."""
    # Pygments closes its tags at the end of every line.
    marked = code.decode_contents().replace("(</span>", "(</span><wbr>")  # a good place to wrap
    lines = zip(code.text.split("\n"), marked.split("\n"), strict=True)
    blocks = [
        f'<span class="line" style="--indent: {len(text) - len(text.lstrip())}">{html}\n</span>'
        for text, html in list(lines)[:-1]
    ]
    _fill(code, f"<pre>{''.join(blocks)}</pre>")  # or the parser would drop the indents
    code.select("pre")[0].unwrap()


def _label_cells(table: Tag) -> None:
    """Let a phone show each row as a card, if there are too many words for three columns."""
    headings = [heading.text.strip() for heading in table.select("th")]
    if len(headings) < 3 or all(len(cell.text) < LONG_CELL for cell in table.select("td")):
        return
    table["data-cards"] = ""
    for cell, heading in zip(table.select("td"), cycle(headings)):
        if cell.text.strip():
            cell["data-heading"] = heading


def _keep_with_its_punctuation(formula: Tag, page: BeautifulSoup) -> None:
    """Box a formula with what touches it, or a line could end on "(" or begin with a comma."""
    before, after = formula.previous_sibling, formula.next_sibling
    box = formula.wrap(page.new_tag("span", attrs={"class": "formula"}))
    if isinstance(before, NavigableString) and (match := re.search(r"\S+\Z", before)):
        before.replace_with(before[: match.start()])
        box.insert(0, match[0])
    if isinstance(after, NavigableString) and (match := re.match(r"\S+", after)):
        after.replace_with(after[match.end() :])
        box.append(match[0])


def _fill(tag: Tag, html: str) -> None:
    tag.clear()
    tag.append(BeautifulSoup(html, "html.parser"))
