import subprocess
import sys
from pathlib import Path

from pypdf import PdfReader

from roadjury.sessions.study import Study


def test_a_report_is_written_without_qt_and_leaves_the_study_untouched(tmp_path):
    study, out = tmp_path / "Depot.roadjury", tmp_path / "report.PDF"
    Study.create(study).close()
    before = study.read_bytes()
    command = [sys.executable, "-X", "importtime", "main.py", "report", study, "--out", out]
    imports = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True).stderr
    assert b"reportlab" in imports
    assert b"PySide6" not in imports
    assert PdfReader(out).metadata.title == "Depot"
    assert study.read_bytes() == before


def test_another_suffix_is_wrong_usage_and_another_file_is_refused(roadjury, tmp_path):
    (tmp_path / "notes.txt").write_text("not a study")
    assert roadjury("report", tmp_path / "notes.txt", "--out", tmp_path / "report.docx").exit_code == 2
    refusal = roadjury("report", tmp_path / "notes.txt", "--out", tmp_path / "report.pdf")
    assert refusal.exit_code == 1
    assert "notes.txt" in refusal.stderr
    assert not (tmp_path / "report.pdf").exists()
