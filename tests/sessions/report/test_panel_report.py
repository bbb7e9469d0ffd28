import html

import numpy as np
import pypdf
import pytest

from roadjury.engine.fuzzy.rules import RULE_INDEX, RuleBase
from roadjury.engine.panel.protocol import Protocol
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.report.blocks import Label, Table
from roadjury.sessions.report.panel import build_panel_report, write_panel_report
from roadjury.sessions.report.panel_charts import consensus_chart
from roadjury.sessions.study import Study


@pytest.fixture
def study(tmp_path):
    store = Study.create(tmp_path / "study.roadjury").panel
    store.set_protocol(Protocol(agreeing_percent=60, purpose="For the depot"))
    names = ("Anna Berg", "Ben <b>Okafor", "Carla Ruiz", "Dmitri Volkov")
    anna, ben, carla, dmitri = map(store.add_expert, names, simulate_ratings(4))
    store.describe(anna, background="Anna has taught for 12 years", consent="Written")
    store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 1, "Carla would agree")})
    store.log.record(ben.id, 1, {0: Answer(Kind.RATED, 2, "An insult")})
    store.log.record(carla.id, 1, {0: Answer(Kind.RATED, 7)})
    store.hold_comment(0, "An insult")
    store.exclude([dmitri], "Dmitri misread the scale")
    return store.study


def test_the_report_tells_the_method_and_exclusions_and_names_nobody(study, tmp_path):
    write_panel_report(study, path := tmp_path / "panel.pdf")
    text = " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())
    for words in (
        "For the depot",
        "at least 60% of its ratings",
        "before anybody had rated",
        "Expert 4 misread the scale",
        "With them",
        "the expert has taught for 12 years",
        "Expert 3 would agree",
        "held back 1 comment",
    ):
        assert words in text
    assert not any(secret in text for secret in ("Anna", "Okafor", "Carla", "Dmitri", "insult"))


def test_real_names_appear_when_asked_for_and_stay_text(study, tmp_path):
    write_panel_report(study, path := tmp_path / "panel.html", real_names=True)
    assert html.escape("Ben <b>Okafor") in path.read_text("utf-8")


def test_a_rules_row_has_its_median_quartiles_and_whether_it_is_settled(study):
    table = next(b for b in build_panel_report(study).sections[-1].blocks if isinstance(b, Table))
    assert table.rows[0][:8] == ["light, light, light", "3", "0", "5.3", "2.0", "1.5–4.5", "67%", "yes"]


def test_the_chart_has_the_windows_scale_and_grid():
    """There, speed and swerving run across, and acceleration and braking down."""
    values = np.full(135, np.nan)
    rules = [
        ("slow", "small", "small", "small"),
        ("slow", "small", "small", "large"),
        ("slow", "small", "large", "small"),
    ]
    values[[RULE_INDEX[rule] for rule in rules]] = 1 / 9, 5 / 9, 1
    places = {m.text: (m.x, m.y) for m in consensus_chart(RuleBase("", values)).marks if isinstance(m, Label)}
    assert places["1.0"][1] == places["5.0"][1] < places["9.0"][1]
    assert places["1.0"][0] == places["9.0"][0] < places["5.0"][0]
