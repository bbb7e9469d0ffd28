import hashlib
import re
from datetime import date
from html import unescape

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.sessions.casework.reviews import REASONS
from roadjury.sessions.export.study_tables import Disclosure
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.panel.store import LIVE
from roadjury.sessions.report import basis, listings
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.study import Study
from roadjury.sessions.workload.training import train_study

both_formats = pytest.mark.parametrize("suffix", [".pdf", ".html"])


@pytest.fixture
def study(tmp_path):
    study = Study.create(tmp_path / "Depot.roadjury")
    yield study
    study.close()


def add_log(study, path, driver):
    [result] = study.trips.add(path)
    study.trips.update(result.trip_ids, driver=driver)
    return path


def add_steady_trip(study, driver, speed_kmh, day="2026-03-02", limit_kmh=50, name=None, brakes=False):
    """Ten minutes due north. A trip that brakes loses 30 km/h in a second, once."""
    time_s, path = np.arange(601.0), study.path.with_name(f"{name or f'at {speed_kmh} on {day}'}.csv")
    speed = speed_kmh - brakes * np.interp(time_s, (299, 300, 301, 310, 370), (0, 15, 40, 40, 0))
    columns = {
        "time": pd.Timestamp(f"{day} 08:00") + pd.to_timedelta(time_s, "s") if day else time_s,
        "latitude": 50.5 + np.append(0, np.cumsum(speed[1:] + speed[:-1])) / 7.2 / 111_239,
        "longitude": 8.12345,
        "speed_kmh": speed,
        **({"speed_limit_kmh": limit_kmh} if limit_kmh else {}),
    }
    pd.DataFrame(columns).to_csv(path, index=False)
    return add_log(study, path, driver)


def text_of(study, suffix, selection=EVERYTHING, **disclosure):
    path = study.path.with_suffix(suffix)
    write_report(study, path, Disclosure(**disclosure), selection=selection)
    if suffix == ".pdf":
        text = " ".join(page.extract_text() for page in PdfReader(path).pages)
    else:
        page = re.sub(
            "<nav>.*</nav>|<wbr>", "", path.read_text(encoding="utf-8").partition("<body>")[2], flags=re.S
        )
        text = unescape(re.sub(r"<[^>]*>", " ", page))
    return " ".join(text.split())


def page_count(study):
    return len(PdfReader(study.path.with_suffix(".pdf")).pages)


@both_formats
def test_the_fleet_report_opens_with_who_needs_attention_and_why(study, suffix):
    add_steady_trip(study, "Calm Carla", 40)
    log = add_steady_trip(study, "Hasty Hal", 80)
    text = text_of(study, suffix)
    opening = text[text.index("Who needs attention") : text.index("Style by driver")]
    for expected in (
        "1 of 2 drivers need attention",
        "20.0 km in 2 trips",
        "Hasty Hal",
        "Over the limit for 100%",
    ):
        assert expected in opening
    assert "Calm Carla" not in opening
    assert "Speeding: 80 km/h where the limit is 50" in text and "Limit from the log" in text
    assert hashlib.sha256(log.read_bytes()).hexdigest() in text
    assert study.profile.fingerprint in text


def test_dismissed_episodes_are_counted_apart_and_a_reviewers_own_words_stay_out(study):
    for day in ("2026-03-02", "2026-03-03", "2026-03-04"):
        add_steady_trip(study, "Hal", 80, day)
    first, second, _ = study.fleet.load().episodes.itertuples()
    study.casework.review(first.trip_id, first, decision="dismissed", reason=REASONS[2], note="Ask Carla")
    study.casework.review(second.trip_id, second, decision="dismissed", reason="Carla drove")
    text, own = text_of(study, ".html"), text_of(study, ".html", Selection(driver="Hal"))
    assert "1 episode, besides 2 dismissed" in text and f"{REASONS[2]} 1" in text
    assert "counted nowhere: 2 episodes" in own
    assert "Carla" not in text + own


def test_a_period_counts_its_own_days_and_says_what_has_no_date(study):
    for day in ("2026-03-01", "2026-03-02", "2026-03-08", "2026-03-09", None):
        add_steady_trip(study, "Hal", 60, day)
    text = text_of(study, ".html", Selection(date(2026, 3, 2), date(2026, 3, 8)))
    for expected in ("2 Mar 2026 to 8 Mar 2026", "20.0 km in 2 trips", "leaves out 1 trip without a date"):
        assert expected in text
    assert "No trips are selected" in text_of(study, ".html", Selection(date(2030, 1, 1)))
    assert "in 0 trips" in text_of(study, ".pdf", Selection(date(2030, 1, 1), driver="Hal"))


@pytest.mark.parametrize("field", ["driver", "tag", "vehicle"])
def test_a_name_that_the_study_lacks_is_refused(study, field):
    add_steady_trip(study, "Hal", 60)
    with pytest.raises(InputError, match="Nobody"):
        text_of(study, ".html", Selection(**{field: "Nobody"}))


@pytest.mark.parametrize("selection", [EVERYTHING, Selection(driver="Hal")], ids=["fleet", "driver"])
def test_without_a_limit_speeding_is_not_judged_and_earns_no_praise(study, selection):
    add_steady_trip(study, "Hal", 115, limit_kmh=None)
    text = text_of(study, ".html", selection)
    assert "speeding was not judged" in text.lower() and "Speeding not judged" in text
    assert "kept to the limit" not in text


@both_formats
def test_a_drivers_report_has_two_pages_and_names_nobody_else(study, suffix):
    for week in range(1, 5):
        add_steady_trip(study, "Hal", 80, f"2026-03-{7 * week:02}", name=f"with Carla {week}", brakes=True)
        add_steady_trip(study, "Carla", 40 + week, f"2026-03-{7 * week:02}")
    study.casework.mark_coaching("Hal", "2026-03-16", "Held by Carla")
    text = text_of(study, suffix, Selection(driver="Hal"))
    for expected in (
        "in 4 trips",
        "No hard acceleration in",
        "Hard braking:",
        "Speeding: 80 km/h",
        "coached on 16 Mar 2026",
    ):
        assert expected in text
    written = study.path.with_suffix(suffix).read_bytes()
    assert not re.search("Carla|Depot|8.12345", text) and not re.search(b"Carla|Depot", written)
    assert suffix == ".html" or page_count(study) == 2
    assert "8.12345" in text_of(study, suffix, Selection(driver="Hal"), coordinates=True)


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
    assert "alpha" in discreet
    assert study.path.parent.name not in frank


@both_formats
@pytest.mark.parametrize(
    "name", ["<b>=1+1</b> &amp;", "<img src='x'/>", "Zoë Ångström", "long " * 2000], ids=lambda name: name[:8]
)
def test_a_drivers_name_stays_text(study, suffix, name):
    add_steady_trip(study, name, 80)
    add_steady_trip(study, "Other", 40)
    for selection in (EVERYTHING, Selection(driver=study.trips.record(1).driver)):
        assert name[:25].strip() in text_of(study, suffix, selection)


def test_lists_stop_growing_with_the_study_and_one_hash_stands_for_many(study, monkeypatch):
    monkeypatch.setattr(listings, "MOST_TRIPS", 2)
    monkeypatch.setattr(basis, "MOST_HASHES", 2)
    logs = [add_steady_trip(study, "Hal", speed_kmh) for speed_kmh in (40, 41, 42)]
    lines = sorted(f"{hashlib.sha256(log.read_bytes()).hexdigest()}\n" for log in logs)
    text = text_of(study, ".html")
    assert "2 of 3 trips; the exported tables have all" in text
    assert hashlib.sha256("".join(lines).encode()).hexdigest() in text and lines[0].strip() not in text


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
        rf"Hal \S+ {own.accuracy:.0%} \(\d+% to \d+%\) {baseline.accuracy:.0%}",
        text_of(Study.read(study.path), ".html"),
    )


def test_a_cancelled_report_leaves_the_earlier_one_whole(study):
    def cancel_late(share):
        if share > 0.67:
            raise Cancelled

    path = study.path.with_suffix(".pdf")
    path.write_bytes(b"earlier")
    with pytest.raises(Cancelled):
        write_report(study, path, progress=cancel_late)
    assert path.read_bytes() == b"earlier"
