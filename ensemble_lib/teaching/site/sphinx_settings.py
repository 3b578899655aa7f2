"""Sphinx's conf.py for the site."""

from typing import Any

from sphinx.ext.mathjax import html_visit_displaymath, html_visit_math

project = html_title = "Voting, bagging and random forests"
language = "en"
extensions = ["myst_parser"]
myst_enable_extensions = ["colon_fence", "dollarmath"]
myst_dmath_double_inline = True
myst_all_links_external = True  # finishing.py points them at their pages
myst_heading_anchors = 3
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

html_theme = "furo"
html_math_renderer = "left_for_katex"
html_static_path = ["_static"]
html_favicon = "_static/icon.svg"
html_css_files = ["borrowed.css", "course.css"]
html_js_files = [(f"{name}.js", {"defer": "defer"}) for name in ("sliders", "predictions", "colab")]
html_copy_source = html_show_copyright = html_use_index = False
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "github-dark"
html_theme_options = {
    f"{theme}_css_variables": {
        "color-brand-primary": blue,
        "color-brand-content": blue,
        "color-brand-visited": blue,
        "color-foreground-muted": grey,
        "color-code-background": code,
        "font-stack": "var(--text-font)",
        "font-stack--headings": "var(--text-font)",
        "font-stack--monospace": "var(--code-font)",
        "code-font-size": "0.875rem",
    }
    for theme, blue, grey, code in [
        ("light", "#00649c", "#5a5f68", "#f6f8fa"),
        ("dark", "#6cc0f0", "#a4abb3", "#1b1f24"),
    ]
}


def setup(app: Any) -> None:
    """Mark the formulas as for MathJax, but without its script, which is on another host."""
    inline, block = (html_visit_math, None), (html_visit_displaymath, None)
    app.add_html_math_renderer(html_math_renderer, inline, block)
