import json
from dataclasses import replace

import pytest

from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.model_json import model_from_json, model_to_json
from roadjury.engine.workload.training import train
from tests.workload_samples import QUICK, rated_fragments

PREDICTORS = {
    Learner.CONTEXT: "scaling situations weights fitted_quantiles rating_quantiles",
    Learner.SVM: "scaling c gamma support weights intercepts class_means",
    Learner.GMM: "scaling log_weights means precision_roots first_component class_means",
}


@pytest.mark.parametrize("learner", PREDICTORS)
def test_the_stored_names_are_those_of_the_study_format(learner):
    """Renaming one of these fields needs a migration."""
    text = model_to_json(train("", [rated_fragments(1, 200)], replace(QUICK, learner=learner)))
    stored = json.loads(text)
    parts = (
        stored,
        stored["predictor"],
        stored["predictor"]["scaling"],
        stored["levels"],
        stored["search"],
        stored["scores"][0],
        stored["experience"],
    )
    assert [" ".join(part) for part in parts] == [
        "learner predictor levels search dbscan_clusters protocol scores trips held_out trained_s notes "
        "experience carries_over pooled_from",
        PREDICTORS[learner],
        "centre gain",
        "cuts means spreads shares",
        "counts silhouettes histogram_edges histogram_shares",
        "model confusion correlation chance_correlation mean_error prediction_ms accuracy_margin",
        "situations",
    ]
    assert model_to_json(model_from_json(text)) == text
