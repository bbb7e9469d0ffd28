import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Role
from roadjury.engine.workload.examples import GUARD_S, Examples, Protocol, blocked_splits
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Estimator, Learner, workload_trace
from roadjury.engine.workload.model_json import model_from_json, model_to_json
from roadjury.engine.workload.training import Unrated, train, train_pooled
from tests.workload_samples import QUICK, rated_fragments, rated_trip, with_rating

HALVES = TrainingSettings(most_levels=3, protocol=Protocol.HALVES)
SECONDS = np.arange(601)


@pytest.fixture(scope="module")
def trip():
    return rated_fragments()


def test_blocked_folds_test_each_second_once_and_keep_their_distance(trip):
    examples = Examples.of([trip, rated_fragments(1, 200)])
    splits = list(blocked_splits(examples))
    assert len(splits) == 5
    assert_array_equal(np.sort(np.concatenate([test for _, test in splits])), np.arange(len(examples)))
    for rows, test in splits:
        assert np.abs(examples.clock_s[rows, None] - examples.clock_s[test]).min() == GUARD_S + 1


@pytest.mark.parametrize("learner", Learner)
def test_changing_the_second_halfs_ratings_changes_no_fitted_model(trip, learner):
    changed = with_rating(trip, 5000 - 3 * trip.rating)
    changed.ratings[:300] = trip.ratings[:300]
    first, second = (train("", [each], replace(HALVES, learner=learner)) for each in (trip, changed))
    assert first.scores[0].mean_error != second.scores[0].mean_error
    assert first.scores[0].confusion.sum() == 1000
    fitted = [model_to_json(replace(each, scores=(), notes=())) for each in (first, second)]
    assert fitted[0] == fitted[1]


def test_changing_a_held_out_blocks_ratings_changes_no_estimate_of_it(trip):
    fold = SECONDS // 60 % 5 == 2
    changed = replace(trip, ratings=np.where(fold[:, None], 5000 - 3 * trip.ratings, trip.ratings))
    first, second = (train("", [each], TrainingSettings(most_levels=3)) for each in (trip, changed))
    assert_array_equal(first.held_out[0][fold], second.held_out[0][fold])
    assert not np.allclose(first.held_out[0][~fold], second.held_out[0][~fold])
    assert [scores.model for scores in first.scores] == ["auto", "context", "svm", "gmm", "baseline"]
    assert (first.learner, first.caveat) == (Learner.CONTEXT, "")


def test_auto_takes_the_papers_model_where_only_the_present_second_matters(trip):
    samples = trip.samples.copy()
    samples[:, :, 2] = np.random.default_rng(0).choice([-1.0, 1.0], (len(trip), 1))
    model = train("", [with_rating(replace(trip, samples=samples), samples[:, 0, 2])], HALVES)
    assert model.learner in (Learner.SVM, Learner.GMM)
    assert model.scores[0].accuracy > 0.9


@pytest.mark.parametrize("learner", [Learner.CONTEXT, Learner.SVM, Learner.GMM])
def test_a_model_predicts_the_same_from_json_and_live(trip, learner):
    model, other = train("", [trip], replace(HALVES, learner=learner)), rated_fragments(1, 200)
    expected = workload_trace(model, other).estimate
    assert_array_equal(workload_trace(model_from_json(model_to_json(model)), other).estimate, expected)
    live = Estimator(model.predictor)
    assert_allclose([live.advance(second[None])[0] for second in other.samples], expected)


def test_a_stored_model_predicts_without_scikit_learn_or_scipy(trip):
    code = (
        "import sys, roadjury.engine.workload.model_json as m; m.model_from_json(sys.stdin.read());"
        "print([name for name in ('sklearn', 'scipy', 'pandas') if name in sys.modules])"
    )
    text = model_to_json(train("", [trip], replace(HALVES, learner=Learner.SVM)))
    assert (
        subprocess.check_output(
            [sys.executable, "-c", code], input=text, text=True, cwd=Path(__file__).parents[3]
        ).strip()
        == "[]"
    )


@pytest.mark.parametrize(
    "text", ["", "[]", '{"learner": "eval"}', '{"learner": "svm", "levels": 1}', "[" * 10**5], ids=range(5)
)
def test_a_damaged_model_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        model_from_json(text)


@pytest.mark.parametrize("roles", [(Role.SPEED,), (Role.X, Role.Y)])
def test_logs_without_an_accelerometer_train_and_take_another_logs_model(trip, roles):
    bare = fragments_of(rated_trip(1, roles=roles))
    assert train("", [bare], QUICK).scores[0].correlation > 0.3
    estimate = workload_trace(train("", [trip], QUICK), bare).estimate
    assert np.corrcoef(estimate[bare.rated], bare.rating[bare.rated])[0, 1] > 0.3


def test_ratings_unrelated_to_the_driving_give_a_model_that_says_so(trip):
    rating = np.random.default_rng(1).uniform(0, 100, 41)[SECONDS // 15]
    model = train("", [with_rating(trip, rating)], QUICK)
    assert "Does not beat the baseline" in workload_trace(model, trip).caveat


@pytest.mark.parametrize(
    ("rating", "kind", "cause"),
    [
        (np.nan, Unrated, "no trip has workload ratings"),
        (SECONDS * 1e200, InputError, "6e.202 cannot be a rating"),
        (400, InputError, "every rating is 400"),
        (np.where(SECONDS < 20, SECONDS, np.nan), InputError, "only 20 s"),
    ],
)
def test_ratings_that_cannot_support_a_model_are_explained(trip, rating, kind, cause):
    with pytest.raises(kind, match=f"Ann: {cause}"):
        train("Ann", [with_rating(trip, rating)])


def test_one_rated_minute_gives_an_untested_model_and_no_score(trip):
    model = train("", [with_rating(trip, np.where(SECONDS < 60, SECONDS, np.nan))])
    assert model.scores == ()
    assert "Untested" in model.caveat


def test_a_level_missing_from_a_fold_is_explained(trip):
    rating = np.where((SECONDS > 130) & (SECONDS < 170), 1000, SECONDS // 20 % 2 * 300)
    model = train("", [with_rating(trip, rating)], QUICK)
    assert any("1 of 5 folds" in note and "'high'" in note for note in map(str, model.notes))


def test_a_fold_with_constant_training_ratings_is_left_unscored(trip):
    model = train("", [with_rating(trip, (SECONDS > 130) & (SECONDS < 170))], QUICK)
    assert any("1 of 5 folds are unscored" in str(note) for note in model.notes)
    assert "Does not beat" in model.caveat


def test_trips_rated_on_different_scales_are_pointed_out(trip):
    other = rated_fragments(1, 200)
    assert "one scale" in str(train("", [trip, with_rating(other, other.rating / 100)], QUICK).notes[0])


def test_a_pooled_model_evens_out_scales_and_is_scored_on_unseen_drivers(trip):
    other, stranger = rated_fragments(1), rated_fragments(2)
    model = train_pooled({"Ann": [trip], "Bo": [with_rating(other, other.rating / 100)]})
    assert (model.pooled_from, model.protocol) == (("Ann", "Bo"), Protocol.DRIVERS)
    assert model.caveat.startswith("Not personal")
    assert model.scores[0].correlation > 0.5
    assert np.corrcoef(workload_trace(model, stranger).estimate[:600], stranger.rating[:600])[0, 1] > 0.5


def test_training_reports_rising_progress_and_can_be_cancelled(trip):
    shares = []

    def watch(share):
        shares.append(share)
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        train("", [trip], progress=watch)
    assert len(shares) > 5 and shares == sorted(shares)


def test_on_real_drivers_the_context_model_reaches_its_held_out_correlation(shared):
    trips = [fragments_of(load_trips(path)[0]) for path in (shared / "data" / "workload").glob("*.csv")]
    assert np.mean([train("", [each], QUICK).scores[0].correlation for each in trips]) > 0.45
