"""Run KaTeX. Any text is safe to give it: what comes back is mathematics and nothing else."""

import atexit
import html
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

from py_mini_racer import JSEvalException, MiniRacer, init_mini_racer

from tooling.formulas.mathml import polish

LONGEST = 5000  # characters of TeX; a page-long derivation has about 2,000
LARGEST = 100 * LONGEST  # characters of MathML, which macros could multiply without end
SECONDS = 10
# A protection key belongs to one thread, so V8 would crash when another closed the engine.
V8_FLAGS = "--single-threaded", "--no-memory-protection-keys"
ALWAYS_FITS = 16  # characters on a line of a phone
OPTIONS = {"output": "mathml", "trust": False, "strict": False, "maxSize": 20, "maxExpand": 1000}
MACROS = {r"\label": r"\@firstoftwo{}{#1}"}  # nothing can refer to a label
RENDER = """(tex, options) => {
    try { return katex.renderToString(tex, options); }
    catch (error) { return "!" + (error.rawMessage ?? error.message); }
}"""
MARKED = re.compile(r'<(span|div) class="math(?: [^"]*)?"([^>]*)>([^<]+)</\1>')
DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]", re.DOTALL)


class FormulaError(ValueError):
    """The TeX cannot be set; the message quotes it and says why."""


@lru_cache(maxsize=10_000)
def typeset(tex: str, display: bool = False) -> str:
    """A `<math>` element: within the line, or with `display` on a line of its own."""
    try:
        if len(tex) > LONGEST:
            raise ValueError(f"it has more than {LONGEST} characters")
        options = OPTIONS | {"displayMode": display, "macros": MACROS}
        markup = str(_katex().call("render", tex, options, timeout_sec=SECONDS))
        if markup.startswith("!"):
            raise ValueError(markup[1:])
        if len(markup) > LARGEST:
            raise ValueError("it is too large")
        formula = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", markup, count=1))[0]
        polish(formula)
        return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
    except (ValueError, JSEvalException, ElementTree.ParseError, RecursionError) as error:
        raise FormulaError(f"The formula {tex[:200]} cannot be set: {error}") from None


def typeset_or_quote(tex: str, display: bool = False) -> str:
    """For a student's text: a formula that cannot be set is shown as it was typed."""
    try:
        return typeset(tex, display)
    except FormulaError:
        return f"<code>{html.escape(tex)}</code>"


def typeset_html(page: str) -> str:
    r"""Set the TeX in each `<span class="math">`, and display that in each `<div class="math">`.

    The TeX is escaped as HTML, and may stand between `\(` and `\)` or `\[` and `\]`.
    """

    def replace(marked: re.Match[str]) -> str:
        tag, attributes, tex = marked[1], marked[2], html.unescape(marked[3]).strip()
        if inner := DELIMITED.fullmatch(tex):
            tex = inner[1] or inner[2] or ""
        formula = typeset(tex, tag == "div")
        is_long = tag == "span" and len(re.sub("<.*?>", "", formula)) > ALWAYS_FITS
        return f'<{tag} class="math{" long" * is_long}"{attributes}>{formula}</{tag}>'

    return MARKED.sub(replace, page)


@cache
def _katex() -> MiniRacer:
    """Its threads do not survive a fork, so a process must fork before its first formula."""
    script = distribution("sphinxcontrib-katex").locate_file("sphinxcontrib/katex.min.js")
    init_mini_racer(flags=V8_FLAGS, ignore_duplicate_init=True)
    # Made in a thread that runs an event loop, it would adopt that loop and refuse a time limit.
    with ThreadPoolExecutor(1) as other_thread:
        engine = other_thread.submit(MiniRacer).result()
    atexit.register(engine.close)
    engine.eval(f"{Path(str(script)).read_text(encoding='utf-8')};\nvar render = {RENDER};")
    return engine
