"""The workload tables, from format 1 to format 2."""

import json
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

import numpy as np

from roadjury.engine.messages import verbatim

_FIRST_SLOW_FEATURE = 11


def migrate(file: Connection) -> None:
    for row_id, text in file.execute("SELECT rowid, model FROM workload_model").fetchall():
        # A damaged model must not keep the study shut. It stays unreadable until it is trained again.
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            file.execute("UPDATE workload_model SET model = ? WHERE rowid = ?", (_converted(text), row_id))


def _converted(text: str) -> str:
    model = json.loads(text, object_hook=_without_class_name)
    model["notes"] = [verbatim(note).to_json() for note in model["notes"]]
    model["experience"] = _experience(model["predictor"]) if model["learner"] == "context" else None
    return json.dumps(model)


def _without_class_name(parts: dict[str, Any]) -> Any:
    match parts.pop("is"):
        case "array":
            return np.reshape(parts["values"], parts["shape"]).tolist()
        case "tuple":
            return parts["items"]
        case "Learner" | "Protocol":
            return parts["value"]
    return parts


def _experience(predictor: dict[str, Any]) -> dict[str, Any]:
    """The situations that a context model remembers, with their scaling undone. The others kept none."""
    centre, gain = (np.array(predictor["scaling"][name][_FIRST_SLOW_FEATURE:]) for name in ("centre", "gain"))
    return {"situations": (centre + predictor["situations"] / np.where(gain > 0, gain, np.nan)).tolist()}
