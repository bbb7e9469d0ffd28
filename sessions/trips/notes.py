"""A trip's notes as an array. They are stored with its windows, which a large study leaves on disk."""

import json
from collections.abc import Iterable

import numpy as np

from roadjury.engine.messages import Message

NOTES = "notes"
"""The array's name."""


def notes_to_array(notes: Iterable[Message]) -> np.ndarray:
    return np.frombuffer(json.dumps([note.to_json() for note in notes]).encode(), np.uint8)


def notes_from_array(stored: np.ndarray) -> tuple[Message, ...]:
    return tuple(map(Message.from_json, json.loads(stored.tobytes())))
