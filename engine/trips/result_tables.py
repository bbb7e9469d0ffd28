"""Recognises the tables that RoadJury itself writes, so that they are never taken for logs."""

import re
from contextlib import suppress
from pathlib import Path

from roadjury.engine.errors import InputError

_USUAL_NAME = re.compile(
    r"(.* )?(windows|episodes|trips|drivers|reviews|predictions|levels|scores|confusion|clusterings|rules"
    r"|methods|notes|statistics|styles|filters|experts|scored|journeys|weeks|groups|labels|coaching|signals|ratings)\.(csv|xlsx|parquet|geojson)"
)
_LONGEST_HEADER = 4096
_OWN_COLUMNS = (
    {"rule_base"},
    {"score_low", "score_high", "style"},
    {"driver", "level", "level_number"},
    {"driver", "model", "protocol"},
    {"driver", "model", "rated_level"},
    {"driver", "method", "clusters"},
    {"group", "note"},
    {"group", "method"},
    {"trip", "start_s", "Type-2"},
    {"trip", "decision", "coached"},
    {"trip", "label", "tags"},
    {"driver", "coached_on"},
    {"trip", "workload_rating", "rating_source"},
    {"trip", "cleaned_speed_kmh"},
)
"""Every table that RoadJury writes has one of these sets of columns."""


def is_result_table(path: Path) -> bool:
    from roadjury.engine.io.table_files import open_table

    try:
        if path.suffix.lower() in (".xlsx", ".parquet"):
            names = set(open_table(path).names)
        elif path.suffix.lower() == ".geojson":
            with path.open(encoding="utf-8", errors="replace") as file:
                names = set(re.findall(r'"(\w+)":', file.read(_LONGEST_HEADER)))
        else:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                names = {name.strip('"\n') for name in re.split("[,;]", file.readline(_LONGEST_HEADER))}
    except (InputError, OSError):
        return False
    return any(columns <= names for columns in _OWN_COLUMNS)


def is_rules_document(path: Path) -> bool:
    """Whether the file is a rule base that RoadJury exported, which says so at its top."""
    with suppress(OSError):
        if path.name.lower().endswith("rules.json"):
            with path.open("rb") as file:
                return b"RoadJury rules" in file.read(_LONGEST_HEADER)
    return False


def is_named_like_a_result(name: str) -> bool:
    """Opening only these keeps the search of a large folder quick."""
    return bool(_USUAL_NAME.fullmatch(name.lower()))
