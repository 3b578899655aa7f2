"""Sliders and progress bars, which leave a saved notebook fit to read without a kernel."""

import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Sequence
from html import escape
from inspect import Parameter, signature
from typing import Any, TypeVar

import ipywidgets
from IPython.display import DisplayHandle, display

from ensemble_lib.plots.picture import Picture

Item = TypeVar("Item")

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# A widget dies with its kernel, and JupyterLab then prints an error in its place. So a slider is
# followed by a still and this caption, whose rules show either the living widget or those two.
AWAKE = ":has(.course-slider:not(.jupyter-widgets-disconnected))"
CAPTION = f"""\
<p class="course-still"><em>This is a still picture. To wake its slider, run the cells down to \
this one, or choose Run All Cells from the Run menu.</em></p>
<style>
.jp-OutputArea > {AWAKE} + *,
.jp-OutputArea > {AWAKE} + * + *,
.jp-OutputArea > :not({AWAKE}):has(+ * + * .course-still) > :not([data-mime-type])
{{ display: none }}
</style>"""


class Slider:
    """Sliders over a picture.

    `draw` takes, by name, one value from each list in `choices`; `start` holds the first such
    position, and `picture` its drawing. These four are all it takes to draw a slider ahead of time.
    """

    def __init__(self, draw: Callable[..., Picture], choices: dict[str, list[Any]]) -> None:
        self.draw, self.choices = draw, choices
        defaults = {name: signature(draw).parameters[name].default for name in choices}
        self.start = {
            name: choices[name][0] if default is Parameter.empty else default
            for name, default in defaults.items()
        }
        self.controls = {name: _control(name, choices[name], self.start[name]) for name in choices}
        self.picture = draw(**self.start)
        self.still = self.picture.png()
        layout = {"max_width": "100%", "align_self": "flex-start"}
        self.image = ipywidgets.Image(value=self.still, width=self.picture.width, layout=layout)
        self.box = ipywidgets.VBox([*self.controls.values(), self.image])
        self.box.add_class("course-slider")
        for control in self.controls.values():
            control.observe(self.redraw, "value")

    def redraw(self, _change: object = None) -> None:
        """Show the picture for the sliders' present positions, or else the error in drawing it."""
        position = {name: control.value for name, control in self.controls.items()}
        try:
            self.image.value, shown = self.draw(**position).png(), self.image
        except Exception:  # left to rise, it would go to a log that nobody has open
            shown = ipywidgets.HTML(_as_error(traceback.format_exc()))
        self.box.children = [*self.controls.values(), shown]

    def _ipython_display_(self) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        display({WIDGET_VIEW: view}, raw=True)
        if "google.colab" in sys.modules:
            return  # the caption's rules are JupyterLab's, so Colab would show the picture twice
        still, metadata = self.picture.bundle(self.still)
        display(still | {"text/plain": repr(self)}, metadata=metadata, raw=True)
        display({"text/html": CAPTION}, raw=True)

    def __repr__(self) -> str:
        return f"<Slider: {', '.join(self.choices)}>"


def slider(draw: Callable[..., Picture], **choices: Sequence[Any]) -> Slider:
    """Give `draw` a slider for each named argument, which steps through the listed values.

    A slider starts at the argument's default value, or else at its first choice.
    """
    return Slider(draw, {name: list(values) for name, values in choices.items()})


def progress(items: Collection[Item], label: str) -> Iterator[Item]:
    """Yield the items under a bar that shows how many are done, until the loop ends."""
    bar, nothing = DisplayHandle(), {"text/plain": ""}
    bar.display(nothing, raw=True)
    try:
        for done, item in enumerate(items):
            html = f'{escape(label)} <progress value="{done}" max="{len(items)}"></progress>'
            bar.update({"text/html": html}, raw=True)
            yield item
    finally:
        bar.update(nothing, raw=True)


def _control(name: str, values: list[Any], start: Any) -> ipywidgets.SelectionSlider:
    if start not in values:
        raise ValueError(f"{name} starts at {start!r}, so add that to its slider's list: {values}")
    return ipywidgets.SelectionSlider(
        options=[(f"{v:g}" if isinstance(v, float) else str(v), v) for v in values],
        value=start,
        description=name,
        continuous_update=False,  # redraw on release, so that no backlog builds up
        style={"description_width": "9em"},
        layout={"width": "36em", "max_width": "100%"},
    )


def _as_error(text: str) -> str:
    style = "background: var(--jp-rendermime-error-background); line-height: 1.3; padding: 0.5em"
    return f'<pre style="{style}; white-space: pre-wrap">{escape(text)}</pre>'
