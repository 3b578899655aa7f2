"""Run the other programs that a build needs. npm and pip use their owner's own settings."""

import shutil
import subprocess
import sys
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

NPM_PACKAGES = (
    "@fontsource-variable/inconsolata@5.3.0",
    "@fontsource-variable/inter@6.0.3",
    "katex@0.19.9",
    f"pyodide@{PYODIDE_VERSION}",
)


def run(*command: str | Path, folder: Path, given: str = "") -> str:
    """Run a program in a folder and return what it prints, or raise its last words."""
    words = [shutil.which(str(command[0])) or str(command[0]), *map(str, command[1:])]
    done = subprocess.run(words, cwd=folder, input=given.encode(), capture_output=True)
    if done.returncode:
        last_words = (done.stdout + done.stderr).decode(errors="replace")[-3000:]
        raise ValueError(f"This step failed: {' '.join(words)[:200]}\n{last_words}")
    return done.stdout.decode(errors="replace")


def run_module(module: str, *arguments: str | Path, folder: Path) -> None:
    """Run a module with this Python, which is not to import anything from the folder."""
    run(sys.executable, "-P", "-m", module, *arguments, folder=folder)


def fetch_from_npm(folder: Path) -> Path:
    """Install the fonts, KaTeX and Pyodide below a folder, and return where they are."""
    run(
        "npm",
        "install",
        "--prefix=.",
        "--ignore-scripts",
        "--no-audit",
        *NPM_PACKAGES,
        folder=folder,
    )
    return folder / "node_modules"
