"""Run in a browser's kernel, once a set is solved there: `check` each of its known mistakes.

The site has no ensemble_lib.teaching, so this stands in for the little that a set's file needs.
"""

import sys
from contextlib import redirect_stdout
from io import StringIO
from types import ModuleType, SimpleNamespace

from ensemble_lib.course import check


def main(right, made_up, cases):
    mistakes = []

    def task(inputs):
        def wrong(hint):
            return lambda mistake: mistakes.append((inputs.__name__, hint, mistake)) or mistake

        return SimpleNamespace(inputs=inputs, solution=right[inputs.__name__], wrong=wrong)

    modules = {name: ModuleType(name) for name in ("tasks", "made_up")}
    sys.modules |= {f"ensemble_lib.teaching.{name}": each for name, each in modules.items()}
    vars(modules["tasks"]).update(task=lambda **_: task, Cases=None)
    exec(made_up, vars(modules["made_up"]))
    exec(cases, {"__name__": "cases"})

    for name, hint, mistake in mistakes:
        label, mistake.__name__ = mistake.__name__, name
        with redirect_stdout(StringIO()) as said:
            check(mistake)
        if "".join(hint.split()) not in "".join(said.getvalue().split()):
            print(f"{label} did not get its hint:\n{said.getvalue()}")
    print(len(mistakes), "mistakes tried")
