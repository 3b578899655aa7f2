"""What a lesson's sliders show at every position: in a running notebook, and on a page.

Each gives a list with a dict for each slider, from its labels to a digest of its picture.
"""

import json

import nbformat
from nbclient import NotebookClient

# After the whole lesson has run, and backwards: neither is how the site draws its frames.
MOVE_THE_WIDGETS = """
def _everywhere(slider):
    from hashlib import sha256
    from itertools import product

    controls, seen = slider.controls.values(), {}
    for position in product(*(reversed(range(len(each.options))) for each in controls)):
        for control, index in zip(controls, position):
            control.index = index
        assert slider.box.children[-1] is slider.image, slider.box.children[-1].value
        seen[" ".join(each.label for each in controls)] = sha256(slider.image.value).hexdigest()
    return seen

_sliders = [each for each in Out.values() if type(each).__name__ == "Slider"]
print(__import__("json").dumps([_everywhere(each) for each in _sliders]))"""

MOVE_THE_INPUTS = """async figure => {
  const image = figure.querySelector("img"), seen = {};
  const inputs = [...figure.querySelectorAll("input")];
  async function move([input, ...rest]) {
    if (!input) {
      const bytes = await (await fetch(image.src)).arrayBuffer();
      const labels = inputs.map(each => each.nextElementSibling.textContent).join(" ");
      seen[labels] = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
      return;
    }
    for (input.value = 0; ; input.stepUp()) {
      await new Promise(shown => {
        image.onload = shown;
        input.dispatchEvent(new Event("input"));
      });
      await move(rest);
      if (input.value === input.max) return;
    }
  }
  image.loading = "eager";
  await image.decode();
  await move(inputs);
  return seen;
}"""


def in_the_notebook(lesson):
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_THE_WIDGETS))
    NotebookClient(notebook, timeout=900, store_widget_state=False).execute(cwd=lesson.parent)
    return json.loads("".join(output.text for output in notebook.cells[-1].outputs))


def on_the_page(page):
    return [figure.evaluate(MOVE_THE_INPUTS) for figure in page.locator("figure.slider").all()]
