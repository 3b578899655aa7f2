"""The one visual style, and a figure that carries its own description."""

from base64 import b64encode
from dataclasses import dataclass, field
from functools import cache
from html import escape
from io import BytesIO
from textwrap import fill
from typing import Any, SupportsFloat

import matplotlib.rcsetup
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

# Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY = "#CC79A7", "#56B4E9"
INK, GREY, PALE = "#222222", "#777777", "#ECEFF2"
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY)
# Series also differ in dashes or markers, so that colour is never the only clue.
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)))
MARKERS = ("o", "^", "s", "D", "v", "P")
WIDTH, HEIGHT = 7.2, 3.7  # inches
# Drawn twice as fine as it is shown, a figure stays sharp on a phone and on a lecture hall's wall.
SHOWN_DPI, DRAWN_DPI = 100, 200

matplotlib.style.use(
    {
        "axes.prop_cycle": matplotlib.rcsetup.cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.edgecolor": GREY,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "figure.constrained_layout.h_pad": 0.08,
        "figure.constrained_layout.w_pad": 0.08,
        "figure.titlesize": 11,
        "grid.color": PALE,
        "legend.edgecolor": PALE,
        "legend.fontsize": 9,
        "lines.linewidth": 1.8,
    }
)


@dataclass(repr=False)
class Picture:
    """A Matplotlib figure with a title and alt text. To keep one: `picture.figure.savefig`."""

    figure: Figure
    title: str
    alt: str
    key: list[str] = field(default_factory=list)  # see `Labels`

    @property
    def axes(self) -> list[Axes]:
        """The panels, in reading order."""
        return self.figure.axes

    @property
    def width(self) -> int:
        """How wide to show it, in a page's pixels."""
        return round(self.figure.get_figwidth() * SHOWN_DPI)

    def png(self) -> bytes:
        """Render the figure, on white so that it also reads in a dark theme."""
        file = BytesIO()
        self.figure.savefig(file, format="png", dpi=DRAWN_DPI, metadata={"Software": None})
        return file.getvalue()

    def bundle(self, png: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
        """Wrap a rendering as the data and metadata of a notebook output."""
        data = {"image/png": b64encode(png).decode()}
        if self.key:
            address = f"data:image/png;base64,{data['image/png']}"
            image = f'<img src="{address}" alt="{escape(self.alt)}" width="{self.width}">'
            data["text/html"] = f"{image}<p>{'<br>'.join(map(escape, self.key))}</p>"
        return data, {"image/png": {"alt": self.alt, "width": self.width}}

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.bundle(self.png())

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"


class Labels:
    """Fits anyone's text into a figure.

    Text that is too long even when wrapped, or that no installed font can draw, gets a number.
    The `key` then gives it in full below the figure, where the browser draws it.
    """

    def __init__(self) -> None:
        self.key: list[str] = []

    def __call__(self, text: object, width: int, n_lines: int = 2) -> str:
        """Return the text as Matplotlib should be given it, in lines of up to `width` letters."""
        whole = " ".join(str(text).split())
        drawn = "".join(letter for letter in whole if _can_draw(letter))
        width = width * 3 // 5 if any(letter >= "\u2e80" for letter in drawn) else width  # CJK
        if drawn != whole or fill(drawn, width).count("\n") >= n_lines:
            self.key.append(f"[{len(self.key) + 1}] {whole}")
            drawn = f"[{len(self.key)}] {drawn if any(map(str.isalpha, drawn)) else ''}"
        return fill(drawn, width, max_lines=n_lines, placeholder=" …").replace("$", r"\$")


@cache
def _can_draw(letter: str) -> bool:
    """Tell whether an installed font has this letter. If so, make sure that it is in the style."""
    families = matplotlib.rcParams["font.family"]
    in_use = [(name, findfont(FontProperties(family=[name]))) for name in families]
    regular = (font for font in fontManager.ttflist if (font.weight, font.style) == (400, "normal"))
    for family, file in [*in_use, *sorted((font.name, font.fname) for font in regular)]:
        # Matplotlib's font of last resort claims every letter, and draws a box for it.
        if "Last Resort" not in family and get_font(file).get_char_index(ord(letter)):
            matplotlib.rcParams["font.family"] = list(dict.fromkeys([*families, family]))
            return True
    return False


def panels(
    n_columns: int = 1, n_rows: int = 1, *, height: float = HEIGHT, **sharing: bool
) -> tuple[Figure, list[Axes]]:
    """Start a figure of the course's width. `sharing` takes sharex and sharey."""
    size = (WIDTH if n_columns < 3 else 8.6, height)
    figure = Figure(figsize=size, dpi=DRAWN_DPI, layout="constrained")
    figure.subplots(n_rows, n_columns, **sharing)  # type: ignore[call-overload]
    return figure, figure.axes


def spoken(number: SupportsFloat) -> str:
    """Write a number for alt text: three digits, and no exponent for an everyday size.

    >>> spoken(4207.3), spoken(0.08371)
    ('4,207', '0.0837')
    """
    value = float(number)
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def readable(number: SupportsFloat) -> str:
    """Write a number of any size to three digits, as one would say it.

    >>> [readable(number) for number in (0.08371, 4207.3, 14_123_456_789, 2.5e-7)]
    ['0.0837', '4,210', '14.1 billion', '2.5e-07']
    """
    value = float(f"{float(number):.3g}")
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= abs(value) < 1000 * size:
            return f"{value / size:g} {word}"
    return f"{value:z,g}"
