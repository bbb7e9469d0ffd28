"""Frozen dataclasses to and from what JSON can hold, checked against their annotations."""

import math
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

_LARGEST_NUMBER = 1e9
_DECIMALS = 9
_annotations = cache(get_type_hints)


def to_plain(value: Any) -> Any:
    """The value as dicts, lists, texts and numbers. NaN becomes None."""
    if is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [to_plain(each) for each in value]
    if isinstance(value, float):
        return round(float(value), _DECIMALS) if math.isfinite(value) else None
    return value


def from_plain(kind: Any, data: Any, place: str) -> Any:
    """The inverse of `to_plain`, for a value of type `kind`. Other data is refused, with its place."""
    if isinstance(kind, UnionType):
        return None if data is None else from_plain(get_args(kind)[0], data, place)
    if get_origin(kind) is tuple and isinstance(data, list):
        return tuple(from_plain(get_args(kind)[0], each, place) for each in data)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(data, dict):
        annotations = _annotations(kind)
        if data.keys() >= annotations.keys():
            return kind(**{n: from_plain(each, data[n], f"{place}, {n}") for n, each in annotations.items()})
    if kind is float and data is None:
        return math.nan
    if kind is float and type(data) in (int, float) and abs(data) <= _LARGEST_NUMBER:
        return float(data)
    if kind is int and type(data) in (int, float) and 0 <= data <= _LARGEST_NUMBER and data % 1 == 0:
        return int(data)
    if kind is str and isinstance(data, str):
        return data.encode(errors="replace").decode()
    if kind is bool and isinstance(data, bool):
        return data
    raise InputError(Message("panel.rules_damaged", place=place))
