"""Visit a built site in Chromium. It is served below a sub-path, and no other host answers."""

import csv
import json
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest

from ensemble_lib.cli import main
from ensemble_lib.course.notebook_code import read_cells
from ensemble_lib.teaching import made_up
from ensemble_lib.teaching.worked import function_in, tags

browsing = pytest.importorskip("playwright.sync_api", reason="the site's test needs Playwright")
expect = browsing.expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PHONE, DESK = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
PATIENCE = 180_000  # milliseconds
NOTEBOOK = "jupyterapp.shell.currentWidget"


class Visit:
    """A new browser profile. It notes what goes wrong, and how many bytes it is sent."""

    def __init__(self, site):
        self.site, self.faults, self.n_bytes = site, [], 0

    @contextmanager
    def browser(self, **options):
        visit = self

        class Handler(SimpleHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def copyfile(self, source, output):
                visit.n_bytes += output.write(source.read())

        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=self.site.parent))
        Thread(target=server.serve_forever, daemon=True).start()
        self.address = f"http://127.0.0.1:{server.server_port}/{self.site.name}/"
        with server, browsing.sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=[NO_OTHER_HOST])
            self.context = chromium.new_context(**{"viewport": DESK} | options)
            self.context.set_default_timeout(PATIENCE)
            self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
            self.context.on("console", self._note_message)
            self.context.on("request", self._note_request)
            self.page = self.context.new_page()
            try:
                yield self
            finally:
                chromium.close()
                server.shutdown()

    def _note_message(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.faults.append(f"asked for {request.url}")

    def open(self, name):
        self.page.goto(self.address + name)
        return self.page

    def pages(self):
        names = (path.relative_to(self.site).as_posix() for path in self.site.rglob("*.html"))
        return sorted(name for name in names if not name.startswith("lite/"))

    def audit(self, name, axe):
        """Return a page's faults: in its links, formulas and fit, and in both themes for axe."""
        page, self.faults = self.open(name), []
        page.evaluate("document.querySelector('.guess .all')?.click()")
        links = page.evaluate("[...document.querySelectorAll('a, img')].map(a => a.href || a.src)")
        self.faults += [f"dead link: {link}" for link in set(links) if self._is_dead(link)]
        self.faults += page.evaluate(RAW_FORMULAS)
        page.evaluate(axe)
        page.add_style_tag(content="* { transition: none !important }")
        for theme, size in (("light", DESK), ("dark", PHONE)):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size(size)
            if page.evaluate(WIDTH) > size["width"]:
                self.faults.append(f"wider than {size['width']} pixels")
            self.faults += [f"{theme}: cut off: {text}" for text in page.evaluate(CUT_OFF)]
            self.faults += [f"{theme}: {finding}" for finding in page.evaluate(SERIOUS_FINDINGS)]
        return [f"{name}: {fault}" for fault in self.faults]

    def _is_dead(self, link):
        if not link.startswith("http://127.0.0.1"):
            return False
        path = self.site / unquote(urlsplit(link).path).removeprefix(f"/{self.site.name}/")
        if not (link.startswith(self.address) and path.is_file()):
            return True
        fragment = urlsplit(link).fragment
        return bool(fragment) and f'id="{fragment}"' not in path.read_text("utf-8")


WIDTH = "Math.max(...[...document.querySelectorAll('html, .content')].map(tag => tag.scrollWidth))"
CUT_OFF = """[
  ...[...document.querySelectorAll("pre, div.math")].filter(t => t.scrollWidth > t.clientWidth + 2),
  ...[...document.querySelectorAll("[id^=slide-]")].filter(t => t.offsetHeight > innerHeight + 2),
].map(tag => tag.textContent.slice(0, 60))"""
RAW_FORMULAS = r"""() => {
  const copy = document.body.cloneNode(true);
  copy.querySelectorAll(".katex, pre, code, script").forEach(tag => tag.remove());
  return copy.textContent.match(/\$[^\s$][^$\n]*\$|\\[a-z(\[]\w*/g) ?? [];
}"""
SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(found => ["serious", "critical"].includes(found.impact))
  .map(({id, nodes: [first]}) => `${id} ${first.html.slice(0, 150)} ${first.failureSummary}`)"""


def fetch_axe(folder):
    command = [shutil.which("npm"), "install", "--prefix=.", "--ignore-scripts", "axe-core@4.14.1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return Path(folder, "node_modules/axe-core/axe.min.js").read_text("utf-8") + ";0"


class Exercises:
    """A set, open in JupyterLite."""

    def __init__(self, page):
        self.page = page
        self.wait()

    def wait(self):
        self.page.wait_for_function(f"window.jupyterapp && {NOTEBOOK}?.context?.isReady")
        self.page.wait_for_function(f"{NOTEBOOK}.sessionContext.session?.kernel?.status == 'idle'")

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => 0)", name)

    def cells(self):
        return read_cells(self.page.evaluate(f"JSON.stringify({NOTEBOOK}.model.toJSON())"))

    def answer(self, name, source):
        (at,) = [n for n, cell in enumerate(self.cells()) if f"def {name}(" in cell.source]
        script = f"([at, text]) => {NOTEBOOK}.model.cells.get(at).sharedModel.setSource(text)"
        self.page.evaluate(script, [at, source])

    def answer_as_in(self, worked):
        for cell in read_cells(worked.read_bytes()):
            if "solution" in tags(cell):
                self.answer(function_in(cell).name, cell.source)

    def run_all(self):
        """Run every cell, and return all that they print or raise."""
        self.command("notebook:run-all-cells")
        outputs = [out for cell in self.cells() for out in cell.saved.get("outputs", [])]
        return "".join("".join(out.get("text") or json.dumps(out)) for out in outputs)

    def run(self, code):
        """Run code in the kernel, leaving no cell behind, and return what it prints."""
        script = f"""async code => {{
          const run = {NOTEBOOK}.sessionContext.session.kernel.requestExecute({{code}});
          let printed = "";
          run.onIOPub = ({{content}}) => (printed += content.text ?? content.evalue ?? "");
          await run.done;
          return printed;
        }}"""
        return self.page.evaluate(script, code)

    def try_mistakes(self, cases):
        """Check every known mistake of a solved set. Name those that do not get their hint."""
        paths = Path(__file__).with_name("mistakes.py"), Path(made_up.__file__), cases
        script, *sources = (path.read_text("utf-8") for path in paths)
        names = f"{{'right': globals(), 'sources': {sources!r}}}"
        return self.run(f"exec({script + 'main(right, *sources)'!r}, {names})").strip()

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{NOTEBOOK}.model.dirty")

    def download(self, folder):
        self.wait_until_saved()
        with self.page.expect_download() as download:
            self.command("docmanager:download")
        download.value.save_as(folder / download.value.suggested_filename)


def marks_for(handed_in, out):
    assert main(["grade", str(handed_in), "--out", str(out), "--unconfined"]) == 0
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))
