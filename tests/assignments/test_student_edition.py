import json
import re
import subprocess
from datetime import date

import nbformat
import pytest

from tests.assignments.toy import master
from tooling import ROOT, student_edition
from tooling.course.contents import pages
from tooling.grading import GradingError, masters
from tooling.student_edition.selection import select

README = """\
See [the guide](docs/grading.md#marks) and [more](docs/more.md).

<!-- instructor -->
Run `make grade`.
<!-- /instructor -->

| [Grading](docs/grading.md) | marks |
| [More](docs/more.md) | more |
"""


def git(folder, *words):
    who = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    subprocess.run(["git", "-C", folder, *who, *words], check=True, capture_output=True)


@pytest.fixture(scope="module")
def edition():
    """As it will be once everything is released."""
    return student_edition.contents(ROOT, select(ROOT, date.max))


@pytest.fixture
def project(toy):
    masters.release(toy.assignments)
    (toy.root / "README.md").write_text(README)
    (toy.root / "_toc.yml").write_text("root: assignments/release/toy/toy")
    (toy.root / "old.py").write_text("old")
    git(toy.root, "init")
    git(toy.root, "add", ".")
    toy.hand_in("s1.ipynb", toy.notebook("s1"))
    return toy.root


@pytest.fixture
def public(tmp_path_factory):
    return tmp_path_factory.mktemp("public")


def lines(name, content):
    text = content.decode(errors="replace")
    if name.endswith(".ipynb"):
        text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return {line.strip() for line in text.splitlines()}


def secret_lines():
    """Lines that only the masters have, leaving out those too ordinary to give anything away."""
    secrets = set()
    for each in map(masters.load, masters.names()):
        solved, released = (
            lines(".ipynb", json.dumps(form).encode()) for form in (each.solved, each.released)
        )
        secrets |= solved - released
    ordinary = re.compile(r"(import|from|def|for) |.*\b(BEGIN|END) ")
    return {line for line in secrets if len(line) >= 30 and not ordinary.match(line)}


def test_no_solution_or_hidden_test_line_is_in_it(edition):
    secrets = secret_lines()
    assert len(secrets) > 200
    leaks = {name: secrets & lines(name, content) for name, content in edition.items()}
    assert not {name: found for name, found in leaks.items() if found}
    source = masters.ASSIGNMENTS / "source/a1-likelihood/a1-likelihood.ipynb"
    assert secrets & lines(source.name, source.read_bytes())


def test_it_stands_alone(edition):
    needed = {"Makefile", "requirements.txt", "runtime.txt", "pyproject.toml", "_toc.yml"}
    needed.add(".python-version")
    needed |= {
        f"assignments/release/{name}/{name}.ipynb"
        for name in masters.names()
        if name in pages(ROOT)
    }
    assert needed <= edition.keys()
    private = re.compile(
        rb"(?m)^\s*(from|import) .*(nbgrader|grading|student_edition|exams|tests\.assign)"
    )
    assert not [name for name in edition if name.endswith(".py") and private.search(edition[name])]


def test_its_manual_has_no_dead_link_or_command(edition):
    present = {ROOT / name for name in edition}
    present |= {folder for path in present for folder in path.parents}
    for name in (name for name in edition if name == "README.md" or name.startswith("docs/")):
        text = edition[name].decode(errors="replace") if name.endswith(".md") else ""
        outside_code = re.sub(r"(?s)(`+).+?\1", "", text)
        for target in re.findall(r"\]\((?!\w+:)([^)#]+)", outside_code):
            assert ((ROOT / name).parent / target).resolve() in present, (name, target)
        assert not re.findall(
            r"make (?:grade|mark|release|student-edition|publish|question|exam|quiz)\b", text
        ), name


def test_what_is_written(project, public):
    student_edition.write(public, project)
    written = {str(path.relative_to(public)) for path in public.rglob("*") if path.is_file()}
    assert written - {student_edition.MANIFEST} == {
        "README.md",
        "_toc.yml",
        "old.py",
        "assignments/release/toy/toy.ipynb",
    }
    assert (public / "README.md").read_text() == (
        "See the guide and [more](docs/more.md).\n\n| [More](docs/more.md) | more |\n"
    )


@pytest.mark.parametrize("saved", ["\r\n", " \n"], ids=["CRLF", "trailing spaces"])
def test_a_passage_is_left_out_however_its_lines_end(project, saved):
    (project / "README.md").write_bytes(("\ufeff" + README.replace("\n", saved)).encode())
    text = student_edition.contents(project)["README.md"].decode()
    assert "make grade" not in text and "Grading" not in text and "[More]" in text


def test_a_passage_with_no_end_is_refused(project):
    (project / "README.md").write_text(README.replace("<!-- /instructor -->", ""))
    with pytest.raises(GradingError, match=r"README\.md has a stray"):
        student_edition.contents(project)


def test_updating_a_clone_keeps_what_is_not_ours(project, public):
    git(public, "init")
    student_edition.write(public, project)
    (public / "CNAME").write_text("theirs")
    checked_out = (public / "README.md").read_bytes().replace(b"\n", b"\r\n")
    (public / "README.md").write_bytes(checked_out)
    git(project, "mv", "old.py", "new.py")
    (project / "README.md").write_text("changed")
    student_edition.write(public, project)
    assert (public / "new.py").exists() and not (public / "old.py").exists()
    assert [(public / name).read_text() for name in ("CNAME", "README.md")] == ["theirs", "changed"]

    (public / "new.py").write_text("edited there")
    with pytest.raises(GradingError, match=r"would be overwritten: new\.py"):
        student_edition.write(public, project)
    assert (public / "new.py").read_text() == "edited there"


def test_refused_destinations(project, public):
    (public / "README.md").write_text("someone's")
    with pytest.raises(GradingError, match="not a student edition"):
        student_edition.write(public, project)
    with pytest.raises(GradingError, match="outside"):
        student_edition.write(project / "public", project)

    git(project, "commit", "-m", "Add the masters")
    git(public, "clone", "--no-checkout", project, "emptied")
    with pytest.raises(GradingError, match="history"):
        student_edition.write(public / "emptied", project)


def test_refused_sources(toy, project, public):
    git(project, "add", "inbox")
    toc = "root: assignments/release/toy/toy\nchapters: [{file: inbox/s1}]"
    (project / "_toc.yml").write_text(toc)
    with pytest.raises(GradingError, match="is a copy of toy"):
        student_edition.write(public, project)
    nbformat.write(master(), toy.assignments / "release/toy/toy.ipynb")
    with pytest.raises(GradingError, match="make release"):
        student_edition.write(public, project)
    assert not list(public.iterdir())
