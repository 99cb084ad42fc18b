"""The last step of a build: work on the written pages that Sphinx cannot do one at a time."""

import re
from pathlib import Path

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from tooling.formulas import FormulaError, stylesheet, typeset_html
from tooling.site import citations, launch, listings, search

FORMULA_STYLES = "formulas.css"
# The theme's search field and the folded cells have labels that differ from their words.
MISLABELLED = re.compile(r'<summary [^>]*>|<button [^>]*class="[^"]*search-button-field[^>]*>')


def finish(app: Sphinx, failure: Exception | None) -> None:
    if failure:
        return
    site = Path(app.outdir)
    files = [file for file in site.rglob("*.html") if "_static" not in file.relative_to(site).parts]
    written = {file: _with_formulas(file) for file in files}

    in_order = [name for name in app.env.collect_relations() if name in app.env.found_docs]
    pages = {n: BeautifulSoup(written[site / f"{n}.html"], "html.parser") for n in in_order}
    articles = {name: page.select("article")[0] for name, page in pages.items()}
    citations.link(articles)
    search.write_index(articles, site)
    launch.write_copies(app, articles)
    for name, page in pages.items():
        listings.fit(articles[name])
        for still in articles[name].select("img.ml-still"):  # only a notebook ever shows one
            still.decompose()
        written[site / f"{name}.html"] = str(page)

    for file, html in written.items():
        file.write_text(_named_by_their_words(html), encoding="utf-8")
    questions = [file.read_text(encoding="utf-8") for file in site.glob("_static/practice/*.js")]
    styles = stylesheet("".join([*written.values(), *questions]).replace(r"<\/", "</"))
    (site / "_static" / FORMULA_STYLES).write_text(styles, encoding="utf-8")


def _named_by_their_words(html: str) -> str:
    """Someone who speaks to the page asks for a control by the words that they see on it."""
    return MISLABELLED.sub(lambda tag: re.sub(r' aria-label="[^"]*"', "", tag[0]), html)


def _with_formulas(file: Path) -> str:
    html = file.read_text(encoding="utf-8")
    try:
        return typeset_html(html)
    except FormulaError as error:
        getLogger(__name__).warning("%s: %s", file.stem, error)
        return html
