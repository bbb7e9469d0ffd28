import shutil
from pathlib import Path

import numpy as np

from roadjury.engine.workload.history import IS_SITUATION
from roadjury.engine.workload.model import Learner
from roadjury.sessions.study import Study

RELEASED = Path(__file__).parents[1] / "fixtures" / "format_1.roadjury"


def test_a_context_model_of_format_1_knows_its_driving_and_the_others_give_no_level(tmp_path):
    with Study.open(shutil.copy(RELEASED, tmp_path)) as study:
        models = {model.learner: model for model in study.workload.personal_models().values()}
    context = models.pop(Learner.CONTEXT)
    history = np.zeros((len(context.experience.situations), len(IS_SITUATION)))
    history[:, IS_SITUATION] = context.experience.situations
    np.testing.assert_allclose(
        context.predictor.scaling(history)[:, IS_SITUATION], context.predictor.situations, atol=1e-9
    )
    assert context.experience.covers(history).all() and not context.experience.covers(history + 2).any()
    assert [model.fault is not None for model in models.values()] == [True, True]
