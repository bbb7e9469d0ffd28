"""Models as JSON: numbers and names only, so that opening one never runs code. Floats keep every digit.

A record is an object with its fields, an array is nested lists, and `learner` says what `predictor` holds.
The fields' names are part of the study format, and a test holds them.
"""

import json
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.workload.context import ContextPredictor
from roadjury.engine.workload.fragments import CHANNELS, RATE_HZ
from roadjury.engine.workload.gmm import GmmPredictor
from roadjury.engine.workload.history import History
from roadjury.engine.workload.model import Learner, WorkloadModel
from roadjury.engine.workload.svm import SvmPredictor

_PREDICTORS = {Learner.CONTEXT: ContextPredictor, Learner.SVM: SvmPredictor, Learner.GMM: GmmPredictor}


def model_to_json(model: WorkloadModel) -> str:
    return json.dumps(model, default=_plain, separators=(",", ":"))


def model_from_json(text: str) -> WorkloadModel:
    try:
        stored = json.loads(text)
        model: WorkloadModel = _record(WorkloadModel, stored, predictor=_PREDICTORS[stored["learner"]])
        # Arrays that do not fit together should fail here, not in the middle of a page.
        model.levels.classify(model.assess(np.zeros((1, RATE_HZ, len(CHANNELS))), History())[0])
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(Message("workload.damaged_model", cause=error)) from error
    return model


def _plain(value: Any) -> Any:
    if isinstance(value, Message):
        return value.to_json()
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.tolist()


def _record(kind: Any, stored: dict[str, Any], **field_types: Any) -> Any:
    types = get_type_hints(kind) | field_types
    return kind(**{name: _value(types[name], value) for name, value in stored.items()})


def _value(kind: Any, stored: Any) -> Any:
    """`stored` as the type that its field declares."""
    if get_origin(kind) is UnionType:
        return None if stored is None else _value(get_args(kind)[0], stored)
    if get_origin(kind) is tuple:
        return tuple(_value(get_args(kind)[0], each) for each in stored)
    if kind is Message:
        return Message.from_json(stored)
    if is_dataclass(kind):
        return _record(kind, stored)
    return np.array(stored) if isinstance(stored, list) else kind(stored)
