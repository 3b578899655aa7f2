"""What sliders and progress bars send to a notebook. tests/journeys sees them in a browser."""

import sys
from base64 import b64decode
from io import BytesIO

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from matplotlib.image import imread

from ensemble_lib.plots import charts
from ensemble_lib.plots.widgets import WIDGET_VIEW, progress, slider


def ramp(top=2, width=1):
    return charts.lines([0, width], {"a": [0, 4 / top]}, title="Ramp", xlabel="x", ylabel="y")


@pytest.fixture
def outputs():
    InteractiveShell.instance()
    with capture_output() as captured:
        yield lambda: captured.outputs
    InteractiveShell.clear_instance()


def test_a_slider_is_followed_by_a_still_with_alt_text_and_by_how_to_wake_it(outputs):
    slider(ramp, top=[1, 2, 4])._ipython_display_()
    widget, still, caption = outputs()
    assert list(widget.data) == [WIDGET_VIEW]
    assert still.data["text/plain"] == "<Slider: top>"
    assert "from 0 to 2" in still.metadata["image/png"]["alt"]
    assert "To wake its slider" in caption.data["text/html"]


def test_the_still_and_the_widget_are_drawn_twice_as_fine_as_they_are_shown(outputs):
    widget = slider(ramp, top=[1, 2, 4])
    widget._ipython_display_()
    still = outputs()[1]
    assert still.metadata["image/png"]["width"] == int(widget.image.width) == 720
    assert imread(BytesIO(b64decode(still.data["image/png"]))).shape[1] == 1440


def test_colab_gets_the_widget_alone(outputs, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    slider(ramp, top=[1, 2, 4])._ipython_display_()
    assert [list(output.data) for output in outputs()] == [[WIDGET_VIEW]]


def test_a_slider_can_be_drawn_ahead_of_time():
    widget = slider(lambda width, top=2: ramp(top, width), top=(1, 2), width=range(3, 5))
    assert widget.choices == {"top": [1, 2], "width": [3, 4]}
    assert widget.start == {"top": 2, "width": 3}
    widget.controls["top"].value = 1
    assert widget.image.value == widget.draw(top=1, width=3).png() != widget.still


def test_an_error_takes_the_pictures_place_as_text_until_the_slider_moves_on():
    widget = slider(ramp, top=[0, 2, 4])
    widget.controls["top"].value = 0
    assert widget.image not in widget.box.children
    assert "ZeroDivisionError" in widget.box.children[-1].value
    assert "&quot;a&quot;" in widget.box.children[-1].value
    widget.controls["top"].value = 4
    assert widget.box.children[-1] is widget.image


def test_a_default_that_the_slider_cannot_reach_is_named():
    with pytest.raises(ValueError, match="top starts at 2, so add that"):
        slider(ramp, top=[1, 3])


def test_progress_counts_the_items_and_leaves_nothing(outputs):
    assert list(progress("ab", "<letters>")) == ["a", "b"]
    first, *bars, last = (output.data for output in outputs())
    assert bars[-1] == {"text/html": '&lt;letters&gt; <progress value="1" max="2"></progress>'}
    assert first == last == {"text/plain": ""}


def test_a_loop_that_is_cut_short_leaves_nothing_either(outputs):
    for _ in progress("abc", "letters"):
        break
    assert outputs()[-1].data == {"text/plain": ""}
