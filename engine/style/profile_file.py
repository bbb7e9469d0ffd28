"""A profile's parts as JSON that people can read and edit. Anything unexpected is refused by its place."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import INPUT_TERMS, INPUTS
from roadjury.engine.fuzzy.sets import Term, Variable
from roadjury.engine.style.ordinary import Ordinary

FORMAT = 1
MAX_CHARACTERS = 100_000
_LARGEST_NUMBER = 1e6
_LONGEST_TEXT = 200
_LIST_OF_NUMBERS = re.compile(r"\[\n([-+\d.e,\s]*)\]")


def write_parts(name: str, variables: Sequence[Variable], ordinary: Ordinary | None) -> str:
    def corners(term: Term) -> dict[str, list[float]]:
        return {"upper": list(map(float, term.upper)), "lower": list(map(float, term.lower))}

    data = {
        "format": FORMAT,
        "name": name,
        "ordinary": ordinary and asdict(ordinary),
        "variables": {
            v.name: {"unit": v.unit, "terms": {t.name: corners(t) for t in v.terms}} for v in variables
        },
    }
    text = json.dumps(data, indent=2, ensure_ascii=False)
    return _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[1].split())}]", text) + "\n"


def read_parts(text: str) -> tuple[str, tuple[Variable, ...], Ordinary | None]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"too long for a profile (over {MAX_CHARACTERS:,} characters)")
    try:
        data = json.loads(text, parse_int=float, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"not a profile: line {error.lineno}, column {error.colno}: {error.msg}") from error
    except RecursionError as error:
        raise InputError("not a profile: nested too deeply") from error
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, float) and version > FORMAT:
        raise InputError(f"this profile has format {version:g}, and needs a newer RoadJury")
    if not isinstance(version, float) or version != FORMAT:
        raise InputError(f'not a profile: it must hold "format": {FORMAT}')
    _, name, ordinary, variables = _entries(data, ("format", "name", "ordinary", "variables"), "the profile")
    inputs = zip(INPUTS, INPUT_TERMS, _entries(variables, INPUTS, "variables"), strict=True)
    return _text(name, "name"), tuple(_variable(*each) for each in inputs), _ordinary(ordinary)


def _variable(name: str, term_names: Sequence[str], data: Any) -> Variable:
    unit, entries = _entries(data, ("unit", "terms"), name)
    terms = []
    for term, entry in zip(term_names, _entries(entries, term_names, f"{name}, terms"), strict=True):
        place = f"{name}, '{term}'"
        upper, lower = (_numbers(corners, place) for corners in _entries(entry, ("upper", "lower"), place))
        try:
            terms.append(Term(term, upper, lower))
        except InputError as error:
            raise InputError(f"{name}, {error}") from error
    return Variable(name, _text(unit, f"{name}, unit"), tuple(terms))


def _ordinary(data: Any) -> Ordinary | None:
    if data is None:
        return None
    keys = [field.name for field in fields(Ordinary)]
    rows = zip(keys, _entries(data, keys, "ordinary"), strict=True)
    return Ordinary(*(_numbers(row, f"ordinary, {key}") for key, row in rows))


def _entries(data: Any, keys: Sequence[str], place: str) -> list[Any]:
    """The values of exactly these keys."""
    expected = ", ".join(f'"{key}"' for key in keys)
    if not isinstance(data, dict):
        raise InputError(f"{place}: expected {expected} in braces")
    if unknown := [key for key in data if key not in keys]:
        raise InputError(f"{place}: {unknown[0][:40]!r} is unknown; expected {expected}")
    if missing := [key for key in keys if key not in data]:
        raise InputError(f'{place}: "{missing[0]}" is missing')
    return [data[key] for key in keys]


def _numbers(data: Any, place: str) -> Any:
    if not isinstance(data, list) or not all(
        isinstance(x, float) and 0 <= x <= _LARGEST_NUMBER for x in data
    ):
        raise InputError(f"{place}: expected a list of numbers from 0 to {_LARGEST_NUMBER:,.0f}")
    # A slope over next to no width would overflow.
    return tuple(x if x > 1e-12 else 0.0 for x in data)


def _text(data: Any, place: str) -> str:
    if not isinstance(data, str) or not data.strip() or re.search(r"[\x00-\x1f\ud800-\udfff]", data):
        raise InputError(f"{place}: expected one line of text")
    if len(data) > _LONGEST_TEXT:
        raise InputError(f"{place}: longer than {_LONGEST_TEXT} characters")
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InputError(f"{key[:40]!r} is given twice")
        data[key] = value
    return data
