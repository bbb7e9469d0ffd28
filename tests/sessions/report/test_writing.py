import hashlib
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from roadjury.engine.errors import Cancelled
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.sessions.export.study_tables import Disclosure
from roadjury.sessions.panel.store import LIVE
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from roadjury.sessions.workload.training import train_study

both_formats = pytest.mark.parametrize("suffix", [".pdf", ".html"])


@pytest.fixture
def study(tmp_path):
    study = Study.create(tmp_path / "Depot.roadjury")
    yield study
    study.close()


def add_log(study, path, driver):
    store = study.trips
    store.update(store.put(import_file(ImportRequest(path, study.measure_settings))), driver=driver)
    return path


def add_steady_trip(study, driver, speed_kmh):
    """Three minutes due north, where 50 km/h are allowed."""
    time_s, path = np.arange(181.0), study.path.with_name(f"at {speed_kmh}.csv")
    position = {"latitude": 50.5 + speed_kmh / 3.6 * time_s / 111_239, "longitude": 8.12345}
    pd.DataFrame({"time_s": time_s, **position, "speed_kmh": speed_kmh, "speed_limit_kmh": 50}).to_csv(
        path, index=False
    )
    return add_log(study, path, driver)


def text_of(study, suffix, **disclosure):
    path = study.path.with_suffix(suffix)
    write_report(study, path, Disclosure(**disclosure))
    if suffix == ".pdf":
        text = " ".join(page.extract_text() for page in PdfReader(path).pages)
    else:
        text = unescape(re.sub(r"<[^>]*>", " ", path.read_text(encoding="utf-8").partition("</nav>")[2]))
    return " ".join(text.split())


@both_formats
def test_findings_come_first_and_hold_the_right_figures(study, suffix):
    add_steady_trip(study, "Calm Carla", 40)
    log = add_steady_trip(study, "Hasty Hal", 80)
    text = text_of(study, suffix)
    findings = text[: text.index("How to read this")]
    for expected in (
        "6.0 km in 2 trips",
        "50.0% of driving",
        "“Hasty Hal” has the largest",
        "lasted 180 s",
        "Speed at 80 km/h",
    ):
        assert expected in findings
    assert hashlib.sha256(log.read_bytes()).hexdigest() in text
    assert study.profile.fingerprint in text


@both_formats
def test_names_places_and_folders_stay_out_unless_asked_for(study, suffix):
    add_steady_trip(study, "Hal", 80)
    for name, term in (("Ann Example", 9), ("Bo Example", 7)):
        study.panel.add_expert(name, np.full(135, term))
    discreet, frank = text_of(study, suffix), text_of(study, suffix, real_names=True, coordinates=True)
    for secret in ("Ann Example", "8.12345"):
        assert secret in frank
        assert secret not in discreet
    assert "Expert 2" in discreet
    assert "Krippendorff" in discreet
    assert study.path.parent.name not in frank


@both_formats
@pytest.mark.parametrize(
    "name", ["<b>=1+1</b> &amp;", "<img src='x'/>", "Zoë Ångström", "long " * 2000], ids=lambda name: name[:8]
)
def test_a_drivers_name_stays_text(study, suffix, name):
    add_steady_trip(study, name, 80)
    add_steady_trip(study, "Other", 40)
    assert f"“{name[:40]}" in text_of(study, suffix)


def test_a_character_that_no_font_has_is_spelt_out_in_a_pdf(study):
    add_steady_trip(study, "Hal \U0010fffd", 80)
    assert "Hal [U+10FFFD]" in text_of(study, ".pdf")


def test_the_web_page_fetches_nothing(study):
    add_steady_trip(study, "Hal", 80)
    write_report(study, path := study.path.with_suffix(".html"))
    page = path.read_text(encoding="utf-8")
    assert "<svg" in page
    assert not re.search(r"<script|<link|src=|url\(|https?:", page)


@both_formats
def test_a_study_with_nothing_to_judge_says_so(study, suffix):
    assert "The study has no trips yet" in text_of(study, suffix)
    add_steady_trip(study, "Hal", 80)
    study.panel.add_expert("Ann", np.array([5, *[0] * 134]))
    assert "those of a published panel" in text_of(study, suffix)
    study.panel.use_rule_base(LIVE)
    text = text_of(study, suffix)
    assert "No driving could be judged" in text
    assert "134 rules still unrated" in text


def test_workload_comes_with_its_held_out_score_beside_guessing(study):
    drive, log = simulate_drive(0, 600, harsh=[Harsh.BRAKING]), study.path.with_name("rated.csv")
    write_plain_csv(drive, log, extra={"workload": simulate_workload(drive.truth, drive.time_s, 1, 0)})
    add_log(study, log, "Hal")
    trained = train_study(study, None, TrainingSettings(Learner.CONTEXT))
    study.workload.put(trained)
    own, *_, baseline = trained.personal["Hal"].scores
    assert re.search(
        rf"Hal \d+% {own.accuracy:.0%} {baseline.accuracy:.0%}", text_of(Study.read(study.path), ".html")
    )


def test_a_cancelled_report_leaves_the_earlier_one_whole(study):
    def cancel_late(share):
        if share > 0.55:
            raise Cancelled

    path = study.path.with_suffix(".pdf")
    path.write_bytes(b"earlier")
    with pytest.raises(Cancelled):
        write_report(study, path, progress=cancel_late)
    assert path.read_bytes() == b"earlier"
