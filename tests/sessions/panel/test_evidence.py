import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import krippendorff
import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.panel.owa import PRESETS
from roadjury.engine.panel.protocol import Protocol
from roadjury.engine.panel.rules_document import RulesDocument, is_rules_file, load_rules
from roadjury.engine.style.profile import load_profile
from roadjury.sessions.panel.evidence import gather_evidence, rules_document
from roadjury.sessions.panel.export import rules_table
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.panel.simulated import simulate_check_round
from roadjury.sessions.panel.store import LIVE, PUBLISHED
from roadjury.sessions.study import Study


def alpha_of(ratings):
    return pytest.approx(
        krippendorff.alpha(np.where(ratings, ratings, np.nan), level_of_measurement="ordinal")
    )


def told(document):
    return " ".join(map(str, document.statements()))


@pytest.mark.parametrize("way", ["exclude", "remove"])
def test_leaving_out_takes_a_reason_and_gives_the_figures_with_and_without(driven, way):
    store, ratings = driven.panel, driven.panel.panel().ratings
    with pytest.raises(InputError, match="takes a reason"):
        getattr(store, way)(store.experts()[:1], "  ")
    getattr(store, way)(store.experts()[:1], "Anna was unwell")
    evidence = gather_evidence(store)
    assert (evidence.alpha.value, evidence.exclusions.alpha_with.value) == (
        alpha_of(ratings[1:]),
        alpha_of(ratings),
    )
    assert "“Expert 1 was unwell”" in told(rules_document(store, LIVE))


def test_somebody_who_never_rated_can_be_removed_without_a_reason_or_a_mention(driven):
    driven.panel.remove([driven.panel.add_expert("Typo")])
    assert gather_evidence(driven.panel).exclusions is None


def test_accepted_proposals_count_in_the_consensus_but_not_as_ratings_or_in_alpha(driven):
    store, ratings = driven.panel, driven.panel.panel().ratings
    own = np.where(np.arange(135) < 45, ratings[0], 0)
    answers = {
        rule: Answer(Kind.RATED, own[rule]) if own[rule] else Answer(Kind.ACCEPTED_PROPOSAL, 1)
        for rule in range(135)
    }
    store.log.record(store.add_expert("Short").id, 1, answers)
    evidence = gather_evidence(store)
    assert evidence.alpha.value == alpha_of(np.vstack([ratings, own])) == evidence.rounds[0].alpha_all_rules
    assert (evidence.agreement.experts[4].rated, evidence.agreement.experts[4].accepted_proposals) == (45, 90)
    assert (evidence.own_votes[134].sum(), evidence.votes[134].sum()) == (4, 5)


def test_response_and_stability_are_told_for_each_round_and_rule(driven):
    store = driven.panel
    experts = store.experts()
    for expert, term in zip(experts, (2, 4, 4, 8), strict=True):
        store.log.record(expert.id, 1, {7: Answer(Kind.RATED, term)})
    store.open_round([7, 8])
    store.log.record(experts[0].id, 2, {7: Answer(Kind.RATED, 6), 8: Answer(Kind.CANNOT_JUDGE)})
    store.log.record(experts[1].id, 2, {7: Answer(Kind.RATED, 4)})
    evidence = gather_evidence(store)
    second, rule = evidence.rounds[1], evidence.rules[7]
    assert (second.experts_asked, second.experts_begun, second.experts_done) == (4, 2, 1)
    assert (rule.last_round, rule.median_shift, rule.kept_share) == (2, 1, 0.5)
    second = replace(second, rules_settled=134)
    assert not second.meets_stopping_rule(Protocol(settled_percent=100, most_rounds=2))
    assert second.meets_stopping_rule(Protocol(settled_percent=100, most_rounds=1))


def test_a_protocol_says_whether_it_came_first_and_a_replaced_one_stays_on_record(tmp_path):
    store = Study.create(tmp_path / "study.roadjury").panel
    assert "No criterion" in store.protocols()[-1].timing
    store.set_protocol(Protocol(agreeing_percent=90))
    store.set_protocol(Protocol(agreeing_percent=80))
    store.add_expert("Anna", np.full(135, 2))
    store.set_protocol(Protocol(agreeing_percent=80))
    assert [(p.agreeing_percent, "before anybody" in p.timing) for p in store.protocols()] == [(80, True)]
    store.set_protocol(Protocol(agreeing_percent=50))
    assert len(store.protocols()) == 2 and "135 answers came first" in store.protocols()[-1].timing


def test_a_frozen_rule_base_keeps_its_evidence_and_says_when_the_profile_is_another(driven):
    store = driven.panel
    simulate_check_round(driven)
    store.exclude(store.experts()[:1], "Unwell")
    before, key = told(rules_document(store, LIVE)), store.freeze("Spring")
    store.use_rule_base(key)
    store.include(store.experts())
    store.quantifier = PRESETS["most"]
    assert not driven.jury.notes
    driven.profile = load_profile("published")
    reopened = Study.read(driven.path)
    assert told(rules_document(reopened.panel, key)) == before
    assert all(words in before for words in ("3 experts", "at least half", "Unwell", "check round 1"))
    assert any("rated under the profile road" in str(note) for note in reopened.jury.notes)


def test_a_rule_base_frozen_in_format_1_opens_and_says_that_it_kept_no_evidence(tmp_path):
    old = Path(__file__).parents[1] / "fixtures" / "format_1.roadjury"
    document = rules_document(Study.read(shutil.copy(old, tmp_path)).panel, "frozen:Round one")
    assert "kept no evidence" in told(document) and "frozen" in document.origin


@pytest.fixture
def rules_file(driven, tmp_path):
    simulate_check_round(driven)
    driven.panel.exclude(driven.panel.experts()[:1], "Ms BERG told Ben that she guessed")
    (path := tmp_path / "rules.json").write_text(rules_document(driven.panel, LIVE).to_json(), "utf-8")
    return path


def test_a_rules_file_returns_whole_in_any_order_and_names_nobody(driven, rules_file):
    text = rules_file.read_text("utf-8")
    assert not any(name in text.casefold() for name in ("anna", "berg", "ben ", "okafor", "secret", "driven"))
    data = json.loads(text)
    rules_file.write_text(json.dumps(data | {"rules": data["rules"][::-1]}), "utf-16")
    document, live = load_rules(rules_file), driven.jury.rule_base
    assert is_rules_file(rules_file) and document.to_json() == text
    assert (document.rule_base.label, document.profile) == (live.label, driven.profile)
    assert np.array_equal([document.rule_base.low, document.rule_base.high], [live.low, live.high])


def test_another_study_adopts_a_rules_file_once_and_under_a_free_name(driven, rules_file, tmp_path):
    frozen = Study.create(tmp_path / "other.roadjury").panel.frozen
    assert frozen.adopt(load_rules(rules_file)) == frozen.adopt(load_rules(rules_file))
    assert frozen.adopt(rules_document(driven.panel, PUBLISHED)) == "frozen:Published panel (2)"
    assert len(frozen.by_key()) == 2


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data.pop("kind"), "not a RoadJury rules file"),
        (lambda data: data.update(format=2), "newer RoadJury"),
        (lambda data: data["rules"].pop(), "each of the 135 rules once"),
        (lambda data: data["rules"][0].update(velocity="slow"), "each of the 135 rules once"),
        (lambda data: data["rules"][0].update(value=7), "from 0 to 1"),
        (lambda data: data["rules"][0].update(value="calm"), "damaged at: rules, value"),
        (lambda data: data["rules"][0].update(value=0.9), "do not follow from its votes"),
        (lambda data: data["rules"][0].update(votes=[1]), "damaged at: evidence"),
        (lambda data: data["evidence"]["check"].update(clips=3), "damaged at: evidence, check, clips"),
        (lambda data: data["profile"].pop("variables"), "variables"),
        (lambda data: data.update(name=" " * 2**23), "larger than the 8 MiB"),
    ],
)
def test_a_spoiled_rules_file_is_refused_with_its_cause(rules_file, spoil, cause):
    spoil(data := json.loads(rules_file.read_text("utf-8")))
    rules_file.write_text(json.dumps(data))
    with pytest.raises(InputError, match=rf"rules\.json: .*{cause}"):
        load_rules(rules_file)


def test_live_rules_say_when_the_profile_has_changed_since_cards_were_rated(driven):
    store, rated_under = driven.panel, driven.profile.label
    session = RatingSession(store, store.add_expert("Eve"))
    session.begin(is_short=False)
    session.rate(3)
    assert not driven.jury.notes
    driven.profile = load_profile("published")
    assert any(rated_under in str(note) for note in driven.jury.notes)
    key = store.freeze("Later")
    assert store.rule_bases()[key].rated_under == rated_under


def test_any_one_wrong_value_in_a_rules_file_is_refused_or_harmless(rules_file):
    data, generator = json.loads(rules_file.read_text("utf-8")), random.Random(0)
    refused = 0
    for _ in range(100):
        holder, key = data, generator.choice(["evidence"] * 6 + list(data))
        while isinstance(inner := holder[key], dict | list) and inner and generator.random() < 0.85:
            holder, key = (
                inner,
                generator.choice(list(inner) if isinstance(inner, dict) else range(len(inner))),
            )
        sound, holder[key] = (
            holder[key],
            generator.choice([None, -1, 0, 10**400, 1e308, "\ud800{", [], {}, True]),
        )
        try:
            document = RulesDocument.from_json(json.dumps(data))
            assert (
                told(document).encode()
                and document.to_json().encode()
                and len(rules_table(document.rule_base))
            )
        except InputError as refusal:
            refused += bool(str(refusal))
        holder[key] = sound
    assert 50 < refused < 100
