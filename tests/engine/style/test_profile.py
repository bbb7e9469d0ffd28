import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.style.profile import BUILT_IN_PROFILES, Profile, load_profile
from tests.engine.style.drives import FORMAT_1_PROFILE

ROAD, EARLIER = load_profile("road"), load_profile(FORMAT_1_PROFILE)
SMALL = ("variables", "acceleration", "terms", "small")


def edited(path, value):
    data = entry = json.loads(replace(EARLIER, fleet=ROAD.everyday).to_json())
    for key in path[:-1]:
        entry = entry[key]
    entry[path[-1]] = value
    return json.dumps(data)


@pytest.mark.parametrize("name", BUILT_IN_PROFILES)
def test_a_profile_survives_its_file_even_from_notepad(name, tmp_path):
    profile = replace(load_profile(name), name='Flotte [1,  2] "Süd"')
    (tmp_path / "p.json").write_text(profile.to_json(), encoding="utf-8-sig", newline="\r\n")
    assert load_profile(tmp_path / "p.json") == profile


def test_the_published_profile_takes_features_as_measured():
    features = np.array([[130.0, 1, 2, 3]])
    assert load_profile("published").inputs(features, np.array([np.nan])).tolist() == features.tolist()


@pytest.mark.parametrize("reference_kmh", [30.0, 50.0, 130.0])
def test_every_rules_typical_values_are_drivable_and_map_back_on_to_it(reference_kmh):
    columns = zip(ROAD.variables, RULE_LEVELS.T, strict=True)
    centres = np.column_stack([[variable.terms[at].centre for at in levels] for variable, levels in columns])
    reference = np.full(len(centres), reference_kmh)
    features = ROAD.measured(centres, reference)
    assert ROAD.inputs(features, reference) == pytest.approx(centres)
    assert features.min() > 0
    assert features[:, 1:].max() < 7


def test_a_profile_of_format_1_keeps_its_sets_scales_and_fingerprint():
    stored = json.loads(FORMAT_1_PROFILE.read_text(encoding="utf-8"))
    assert EARLIER.fingerprint == "bba4478e"
    assert json.loads(EARLIER.to_json()).items() >= (stored | {"format": 2}).items()
    assert Profile.from_json(EARLIER.to_json()) == EARLIER
    assert EARLIER.inputs(np.array([[50, 0.76, 1.54, 0.49]]), np.array([100]))[0] == pytest.approx(
        [50, 1, 2, 1]
    )


def test_the_fingerprint_follows_the_sets_and_scales_alone():
    plain = Profile.from_json(edited(("name",), "road")).fingerprint
    assert Profile.from_json(edited(("thresholds", "braking_ms2"), 5)).fingerprint == plain
    assert Profile.from_json(edited(("fleet", "spread"), 0.2)).fingerprint == plain
    assert Profile.from_json(edited(("ordinary", "accel_ms2"), [1] * 7)).fingerprint != plain
    assert Profile.from_json(edited(("manoeuvres",), "peaks")).fingerprint != plain


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "line 1, column 1"),
        ("[" * 50_000, "nested too deeply"),
        (" " * 200_000, "too long"),
        ('{"format": 1, "format": 1}', "'format' is given twice"),
        ('{"format": 1}', '"name" is missing'),
        (edited(("format",), 3), "needs a newer RoadJury"),
        (edited(("format",), True), "not a profile"),
        (edited(("ordinery",), None), "'ordinery' is unknown"),
        (edited(("name",), "\ud800"), "name: expected one line of text"),
        (edited(("ordinary", "speed_kmh"), [10, 5]), "speed_kmh: the values must rise"),
        (edited(("manoeuvres",), ["peaks"]), "expected features or peaks"),
        (edited(("thresholds", "braking_ms2"), 0), "braking_ms2: it must be at least 1"),
        (edited(("thresholds", "speeding_s"), "ten"), "speeding_s: expected a number"),
        (edited(("fleet", "braking"), [[1]]), "a row for each speed"),
        (edited(("ordinary", "decel_ms2"), [0] * 7), "at least 0.001"),
        (edited((*SMALL, "upper"), [0, 0, "1", 2]), "acceleration, 'small': expected a list of numbers"),
        (edited((*SMALL, "upper"), [0, 0, float("nan"), 2]), "expected a list of numbers"),
        (edited((*SMALL, "upper"), [0, 0, 1]), "acceleration, 'small': a set needs four corners"),
        (edited((*SMALL, "lower"), [0, 0, 2, 3]), "lower set must lie inside"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_by_its_place_and_cause(text, cause, tmp_path):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(InputError, match=r"p\.json: ") as refusal:
        load_profile(tmp_path / "p.json")
    assert cause in str(refusal.value)


def test_a_vanishingly_small_corner_is_zero():
    profile = Profile.from_json(edited((*SMALL, "lower"), [0, 1e-320, 0.1, 0.5]))
    assert profile.variables[1].terms[0].lower == (0, 0, 0.1, 0.5)


def test_a_missing_or_binary_file_or_a_folder_is_refused(tmp_path):
    (tmp_path / "binary").write_bytes(b"\xff\x00\xfe")
    for path, cause in (
        ("raod", "give road, published or a file"),
        (tmp_path / "binary", "UTF-8"),
        (tmp_path, "read"),
    ):
        with pytest.raises(InputError, match=cause):
            load_profile(path)


@given(
    st.sampled_from(
        [
            ("name",),
            ("fleet", "braking"),
            ("fleet", "spread"),
            ("thresholds",),
            ("ordinary",),
            ("ordinary", "accel_ms2"),
            SMALL[:2],
            SMALL,
            (*SMALL, "upper"),
        ]
    ),
    st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=7),
)
def test_any_value_anywhere_gives_a_working_profile_or_a_refusal(path, value):
    try:
        profile = Profile.from_json(edited(path, value))
    except InputError:
        return
    assert Profile.from_json(profile.to_json()) == profile
    assert np.isfinite(profile.inputs(np.ones((1, 4)), np.ones(1))).all()
