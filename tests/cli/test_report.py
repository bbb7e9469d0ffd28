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


def test_a_driver_and_a_period_choose_the_trips(roadjury, tmp_path):
    for driver, day in (("Hal", 1), ("Hal", 2), ("Hal", 3), ("Carla", 2)):
        rows = (f"2026-03-0{day}T08:{t // 60:02}:{t % 60:02},60,{driver}\n" for t in range(301))
        (tmp_path / f"{driver}{day}.csv").write_text("time,speed_kmh,driver\n" + "".join(rows))
    study, out = tmp_path / "Depot.roadjury", tmp_path / "report.pdf"
    roadjury("add", study, *tmp_path.glob("*.csv"))
    period = "--from", "2026-03-02", "--to", "2026-03-03"
    assert roadjury("report", study, "--driver", "Hal", *period, "--out", out).exit_code == 0
    first, _ = PdfReader(out).pages
    assert "10.0 km in 2 trips" in " ".join(first.extract_text().split())
    unknown = roadjury("report", study, "--driver", "Al", "--out", out)
    assert unknown.exit_code == 1 and "no driver named “Al”" in unknown.stderr
    for wrong in (("--from", "3/2/2026"), ("--panel", "--driver", "Hal")):
        assert roadjury("report", study, *wrong, "--out", out).exit_code == 2
