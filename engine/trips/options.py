"""Reading options as users type them and as studies store them."""

import json
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.trips.columns.units import DIMENSIONS, Unit, as_dimension, find_unit, unit_names
from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role

_SHORT_ROLES = {"lat": "latitude", "lon": "longitude", "rating": "workload", "limit": "speed_limit"}


def parse_column_choice(text: str) -> tuple[Role, ColumnChoice]:
    """`ROLE=NAME[:UNIT]`. What follows the last colon belongs to the name unless it is a unit."""
    word, equals, name = (part.strip() for part in text.partition("="))
    word = word.lower().replace("-", "_")
    roles = {role.value: role for role in Role}
    role = roles.get(_SHORT_ROLES.get(word, word))
    if not equals or role is None:
        raise InputError(Message("reading.not_a_choice", text=text, roles=list(roles)))
    bare_name, colon, unit = name.rpartition(":")
    if colon and find_unit(unit):
        return role, ColumnChoice(bare_name.strip(), unit_for(role, unit).name)
    return role, ColumnChoice(name)


def unit_for(role: Role, text: str) -> Unit:
    unit = as_dimension(find_unit(text), DIMENSIONS.get(role))
    if unit is None:
        code = "reading.not_a_unit" if unit_names(role) else "reading.takes_no_unit"
        raise InputError(Message(code, text=text, role=role.value, units=unit_names(role)))
    return unit


def options_to_json(options: ReadOptions) -> str:
    columns = {role.value: [choice.name, choice.unit] for role, choice in sorted(options.columns.items())}
    return json.dumps(
        {"columns": columns, "dbc": list(map(str, options.dbc)), "all_tracks": options.all_tracks}
    )


def options_from_json(text: str) -> ReadOptions:
    try:
        saved = json.loads(text)
        columns = {
            Role(role): ColumnChoice(str(name), unit and str(unit))
            for role, (name, unit) in saved.get("columns", {}).items()
        }
        return ReadOptions(columns, tuple(map(Path, saved.get("dbc", ()))), bool(saved.get("all_tracks")))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(Message("reading.mapping_damaged", reason=error)) from error
