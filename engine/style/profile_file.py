"""A profile as JSON that people can read and edit. Anything unexpected is refused, with its place."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import INPUT_TERMS, INPUTS
from roadjury.engine.fuzzy.sets import Term, Variable
from roadjury.engine.messages import Message
from roadjury.engine.style.everyday import Everyday
from roadjury.engine.style.ordinary import Ordinary
from roadjury.engine.style.thresholds import Thresholds

FORMAT = 2
MAX_CHARACTERS = 100_000
_KEYS = ("format", "name", "manoeuvres", "ordinary", "variables", "thresholds", "fleet", "sets_name")
_FORMAT_1_KEYS = ("format", "name", "ordinary", "variables")
_MANOEUVRES = ("features", "peaks")
_LARGEST_NUMBER = 1e6
_SMALLEST_NUMBER = 1e-12
"""Anything smaller is read as zero: a slope over next to no width would overflow."""
_LONGEST_TEXT, _LONGEST_QUOTE, _LONGEST_LIST = 200, 40, 40
_LIST_OF_NUMBERS = re.compile(r"\[\n([-+\d.e,\s]*)\]")


def write_profile(
    name: str,
    variables: Sequence[Variable],
    uses_peaks: bool,
    ordinary: Ordinary | None,
    thresholds: Thresholds,
    fleet: Everyday | None,
    sets_name: str | None,
) -> str:
    entries = (
        FORMAT,
        name,
        _MANOEUVRES[uses_peaks],
        ordinary,
        _sets(variables),
        thresholds,
        fleet,
        sets_name,
    )
    return readable_json(dict(zip(_KEYS, entries, strict=True)))


def write_terms(name: str, variables: Sequence[Variable], uses_peaks: bool, ordinary: Ordinary | None) -> str:
    """The text that a fingerprint is taken of. For a profile of format 1, it is that very file."""
    entries = (1 + uses_peaks, name, ordinary, _sets(variables))
    return readable_json(dict(zip(_FORMAT_1_KEYS, entries, strict=True)))


def readable_json(data: Any) -> str:
    """Indented, with each list of numbers on one line."""
    text = json.dumps(data, indent=2, ensure_ascii=False, default=asdict)
    return _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[1].split())}]", text) + "\n"


def read_profile(text: str) -> dict[str, Any]:
    """The fields of a `Profile`."""
    data = _parsed(text)
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, float) and version > FORMAT:
        raise InputError(Message("profile.newer", format=version))
    if not isinstance(version, float) or version not in (1, FORMAT):
        raise InputError(Message("profile.no_format", format=FORMAT))
    if version == 1:
        _entries(data, _FORMAT_1_KEYS, "the profile")
        data |= {"manoeuvres": "features", "thresholds": asdict(Thresholds()), "fleet": None}
    entries = _entries({"sets_name": None} | data, _KEYS, "the profile")
    _, name, manoeuvres, ordinary, variables, thresholds, fleet, sets_name = entries
    if manoeuvres not in _MANOEUVRES:
        raise InputError(Message("profile.expected_one_of", place="manoeuvres", words=_MANOEUVRES))
    inputs = zip(INPUTS, INPUT_TERMS, _entries(variables, INPUTS, "variables"), strict=True)
    return {
        "name": _text(name, "name"),
        "variables": tuple(_variable(*each) for each in inputs),
        "uses_peaks": manoeuvres == "peaks",
        "ordinary": None if ordinary is None else _record(Ordinary, ordinary, "ordinary"),
        "thresholds": _record(Thresholds, thresholds, "thresholds"),
        "fleet": None if fleet is None else _record(Everyday, fleet, "fleet"),
        "sets_name": None if sets_name is None else _text(sets_name, "sets_name"),
    }


def read_everyday(text: str) -> Everyday:
    return _record(Everyday, _parsed(text), "everyday")


def _sets(variables: Sequence[Variable]) -> dict[str, Any]:
    def corners(term: Term) -> dict[str, list[float]]:
        return {"upper": list(map(float, term.upper)), "lower": list(map(float, term.lower))}

    return {v.name: {"unit": v.unit, "terms": {t.name: corners(t) for t in v.terms}} for v in variables}


def _parsed(text: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise InputError(Message("profile.too_long", most=MAX_CHARACTERS))
    try:
        return json.loads(text, parse_int=float, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = Message("profile.not_json", line=error.lineno, column=error.colno, reason=error.msg)
        raise InputError(cause) from error
    except RecursionError as error:
        raise InputError(Message("profile.too_deep")) from error


def _variable(name: str, term_names: Sequence[str], data: Any) -> Variable:
    unit, entries = _entries(data, ("unit", "terms"), name)
    terms = []
    for term, entry in zip(term_names, _entries(entries, term_names, f"{name}, terms"), strict=True):
        place = f"{name}, '{term}'"
        upper, lower = (_numbers(corners, place) for corners in _entries(entry, ("upper", "lower"), place))
        try:
            terms.append(Term(term, upper, lower))
        except InputError as error:
            raise InputError(Message("profile.in_variable", variable=name, cause=error.cause)) from error
    return Variable(name, _text(unit, f"{name}, unit"), tuple(terms))


def _record(kind: Any, data: Any, place: str) -> Any:
    """A dataclass whose fields are numbers, lists of numbers, or tables of them."""
    readers: dict[Any, Any] = {float: _number, tuple[float, ...]: _numbers}
    entries = zip(fields(kind), _entries(data, [each.name for each in fields(kind)], place), strict=True)
    return kind(*(readers.get(each.type, _table)(entry, f"{place}, {each.name}") for each, entry in entries))


def _entries(data: Any, keys: Sequence[str], place: str) -> list[Any]:
    """The values of exactly these keys."""
    quoted = [f'"{key}"' for key in keys]
    if not isinstance(data, dict):
        raise InputError(Message("profile.expected_braces", place=place, keys=quoted))
    if unknown := [repr(key[:_LONGEST_QUOTE]) for key in data if key not in keys]:
        raise InputError(Message("profile.unknown_key", place=place, key=unknown[0], keys=quoted))
    if missing := [key for key in keys if key not in data]:
        raise InputError(Message("profile.missing_key", place=place, key=missing[0]))
    return [data[key] for key in keys]


def _is_number(data: Any) -> bool:
    return isinstance(data, float) and 0 <= data <= _LARGEST_NUMBER


def _number(data: Any, place: str) -> Any:
    if not _is_number(data):
        raise InputError(Message("profile.expected_number", place=place, most=_LARGEST_NUMBER))
    return data


def _numbers(data: Any, place: str) -> Any:
    if not isinstance(data, list) or len(data) > _LONGEST_LIST or not all(map(_is_number, data)):
        cause = Message("profile.expected_numbers", place=place, most=_LARGEST_NUMBER, count=_LONGEST_LIST)
        raise InputError(cause)
    return tuple(x if x > _SMALLEST_NUMBER else 0.0 for x in data)


def _table(data: Any, place: str) -> Any:
    return tuple(_numbers(row, place) for row in (data if isinstance(data, list) else [data]))


def _text(data: Any, place: str) -> str:
    if not isinstance(data, str) or not data.strip() or re.search(r"[\x00-\x1f\ud800-\udfff]", data):
        raise InputError(Message("profile.expected_text", place=place))
    if len(data) > _LONGEST_TEXT:
        raise InputError(Message("profile.long_text", place=place, most=_LONGEST_TEXT))
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InputError(Message("profile.repeated_key", key=repr(key[:_LONGEST_QUOTE])))
        data[key] = value
    return data
