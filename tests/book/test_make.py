"""The Makefile's first step, on a machine that is not ready for it."""

import re
import shutil
import subprocess
import sys

import pytest

from tooling import ROOT

VERSION = (ROOT / ".python-version").read_text().strip()
OLD_PYTHON = f"""#!{sys.executable}
import sys
sys.version_info = (3, 9, 6)
exec(sys.argv[2])
"""


def make_book(folder, old, *settings):
    for name in ("Makefile", "requirements.txt", "pyproject.toml", ".python-version"):
        shutil.copy(ROOT / name, folder)
    old.parent.mkdir(parents=True, exist_ok=True)
    old.write_text(OLD_PYTHON)
    old.chmod(0o755)
    done = subprocess.run(["make", "book", *settings], cwd=folder, capture_output=True, text=True)
    assert done.returncode
    return done.stderr


def test_a_python_that_is_too_old_is_named_and_leaves_no_environment(tmp_path):
    old = tmp_path / "old-python"
    message = make_book(tmp_path, old, f"PYTHON={old}")
    assert f"needs Python {VERSION} or later, and {old} is 3.9." in message
    assert not (tmp_path / ".venv").exists()


def test_an_environment_that_is_too_old_is_named_and_kept(tmp_path):
    old = tmp_path / ".venv/bin/python"
    assert ".venv is 3.9. Delete .venv" in make_book(tmp_path, old)
    assert old.exists()


@pytest.mark.parametrize("name", ["runtime.txt", "README.md", "chapters/index.ipynb"])
def test_binder_and_the_readers_are_given_the_same_python(name):
    text = (ROOT / name).read_text(encoding="utf-8")
    assert set(re.findall(r"[Pp]ython[- ](3\.\d+)", text)) == {VERSION}
