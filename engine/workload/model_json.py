"""Models as JSON: numbers and names only, so that opening one never runs code. Floats keep every digit."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.workload.context import ContextPredictor
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.fragments import CHANNELS, RATE_HZ
from roadjury.engine.workload.gmm import GmmPredictor
from roadjury.engine.workload.levels import Levels, LevelSearch
from roadjury.engine.workload.model import Estimator, Learner, WorkloadModel
from roadjury.engine.workload.scaling import Scaling
from roadjury.engine.workload.scores import Scores
from roadjury.engine.workload.svm import SvmPredictor

_RECORDS = (WorkloadModel, ContextPredictor, SvmPredictor, GmmPredictor, Levels, LevelSearch, Scaling, Scores)
_BUILDERS: dict[str, Any] = {
    **{kind.__name__: kind for kind in (*_RECORDS, Learner, Protocol)},
    "array": lambda shape, values: np.array(values).reshape(shape),
    "tuple": lambda items: tuple(items),
}


def model_to_json(model: WorkloadModel) -> str:
    return json.dumps(_plain(model), separators=(",", ":"))


def model_from_json(text: str) -> WorkloadModel:
    try:
        model = json.loads(text, object_hook=lambda parts: _BUILDERS[parts.pop("is")](**parts))
        # Arrays that do not fit together should fail here, not in the middle of a page.
        model.levels.classify(Estimator(model.predictor).advance(np.zeros((1, RATE_HZ, len(CHANNELS)))))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"the stored workload model is damaged ({error})") from error
    return model


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {"is": type(value).__name__, **{f.name: _plain(getattr(value, f.name)) for f in fields(value)}}
    if isinstance(value, Learner | Protocol):
        return {"is": type(value).__name__, "value": str(value)}
    if isinstance(value, np.ndarray):
        return {"is": "array", "shape": value.shape, "values": value.ravel().tolist()}
    if isinstance(value, tuple):
        return {"is": "tuple", "items": [_plain(item) for item in value]}
    return value
