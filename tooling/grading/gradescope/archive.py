"""Write the zip that Gradescope unpacks into /autograder/source."""

import io
import zipfile
from pathlib import Path

from tooling import ROOT
from tooling.grading import guide, masters
from tooling.grading.course import write

CODE = (
    "mllib",
    "mlcheck",
    "tooling/__init__.py",
    "tooling/course",
    "tooling/formulas",
    "tooling/grading",
)


def write_zip(name: str, assignments: Path, gradebook: Path) -> str:
    """Say how to set it up. It holds the master, so it goes in the gradebook's private folder."""
    questions = guide.questions(masters.load(name, assignments)).values()
    master = Path("source", name, f"{name}.ipynb")
    files = {script: Path(__file__).with_name(script) for script in ("setup.sh", "run_autograder")}
    files["python-version"] = ROOT / ".python-version"
    files["requirements.txt"] = ROOT / "requirements-grading.txt"
    files[f"assignments/{master.as_posix()}"] = assignments / master
    for settings in ("course.yml", "_toc.yml"):  # for the term
        if (assignments.parent / settings).exists():
            files[settings] = assignments.parent / settings
    for part in CODE:
        for path in [ROOT / part, *sorted((ROOT / part).rglob("*"))]:
            if path.is_file() and "__pycache__" not in path.parts:
                files[f"code/{path.relative_to(ROOT).as_posix()}"] = path

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for inside, path in files.items():
            entry, content = zipfile.ZipInfo(inside), path.read_bytes()
            script = content.startswith(b"#!")
            entry.external_attr = (0o100755 if script else 0o100644) << 16
            content = content.replace(b"\r\n", b"\n") if script else content  # git on Windows
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    dest = gradebook / name / "autograder.zip"
    gradebook.mkdir(mode=0o700, parents=True, exist_ok=True)
    write(gradebook / ".gitignore", b"*\n")
    write(dest, packed.getvalue())
    by_hand = ", ".join(f"{each.name} ({each.out_of:g})" for each in questions if each.written)
    return (
        f"Wrote {dest}. It holds the answers, so keep it private.\n"
        f"Autograder points: {sum(each.out_of for each in questions if not each.written):g}.\n"
        f"For manual grading: {by_hand or 'nothing'}."
    )
