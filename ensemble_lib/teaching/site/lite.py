"""Build JupyterLite, where the exercises run in the reader's browser, on Pyodide."""

import json
import shutil
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from ensemble_lib.teaching.site.contents import Notebook
from ensemble_lib.teaching.site.exercises import for_the_browser
from ensemble_lib.teaching.site.programs import run_module
from ensemble_lib.teaching.site.templating import render, write

RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
NEEDED = ("ipython", "jedi", "micropip", "numpy")
NUMPY = "2.6.0"  # PyPI has no wheel for browsers of the version that Pyodide lists
COMM = "comm==0.2.3"  # which the kernel needs, and Pyodide does not list
WAY_BACK = b'<a id="way-back" href="../../index.html">All lessons</a>'
CONFIGURATION = {
    "appName": "Exercises",
    "exposeAppInBrowser": True,
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": [*NEEDED, "ensemble-course"]},
        }
    },
}
SETTINGS = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
    "@jupyterlab/notebook-extension:tracker": {"codeCellConfig": {"lineWrap": True}},
}


def build_lite(sets: list[Notebook], wheel: Path, node_modules: Path, site: Path) -> None:
    """Write site/lite, with these sets and everything that they load."""
    work = node_modules.with_name("lite")
    _gather_pyodide(node_modules / "pyodide", wheel, work / "static" / "pyodide")
    _download([COMM], work / "pypi")
    for each in sets:
        write(work / "files" / each.path.name, for_the_browser(each.path))
    write(work / "jupyter-lite.json", json.dumps({"jupyter-config-data": CONFIGURATION}))
    write(work / "overrides.json", json.dumps(SETTINGS))
    options = ["--apps=notebooks", "--apps=tree", "--no-sourcemaps", "--no-unused-shared-packages"]
    run_module("jupyterlite_core", "build", *options, "--output-dir", site / "lite", folder=work)
    for page in site.glob("lite/**/index.html"):
        head = f"<head>{render('lite_head.html')}"
        write(page, page.read_bytes().replace(b"<head>", head.encode()))
    page = site / "lite" / "notebooks" / "index.html"
    write(page, page.read_bytes().replace(b"</body>", WAY_BACK + b"</body>"))


def _gather_pyodide(package: Path, wheel: Path, folder: Path) -> None:
    """Make a Pyodide that lists only the wheels beside it. npm's package has the list alone."""
    lock = json.loads((package / "pyodide-lock.json").read_bytes())
    lock["packages"]["numpy"]["version"] = NUMPY
    wanted = {name: lock["packages"][name] for name in _with_needs(NEEDED, lock["packages"])}
    _download(
        [f"{name}=={entry['version']}" for name, entry in wanted.items()],
        folder,
        f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32",
        f"--python-version={lock['info']['python']}",
    )
    for path in [wheel, *(package / name for name in RUNTIME)]:
        shutil.copyfile(path, folder / path.name)
    ours = {"name": "ensemble-course", "version": wheel.name.split("-")[1]}
    wanted["ensemble-course"] = wanted["numpy"] | ours | {"imports": ["ensemble_lib"]}
    for path in folder.glob("*.whl"):
        entry = wanted[_normal(path.name.partition("-")[0])]
        entry.update(file_name=path.name, sha256=sha256(path.read_bytes()).hexdigest())
    write(folder / "pyodide-lock.json", json.dumps(lock | {"packages": wanted}))


def _with_needs(names: tuple[str, ...], packages: dict[str, Any]) -> Iterator[str]:
    for name in map(_normal, names):
        yield name
        yield from _with_needs(packages[name]["depends"], packages)


def _normal(name: str) -> str:
    return name.lower().replace("_", "-")


def _download(requirements: list[str], folder: Path, *options: str) -> None:
    folder.mkdir(parents=True)
    arguments = ["download", "--quiet", "--no-deps", "--only-binary=:all:", *options, *requirements]
    run_module("pip", *arguments, folder=folder)
