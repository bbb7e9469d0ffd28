"""What the Fleet page's tables show."""

from typing import Any

from PySide6.QtGui import QColor

from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES
from roadjury.engine.text import clock
from roadjury.gui.widgets.frame_table import frame_column
from roadjury.gui.widgets.table import Column
from roadjury.gui.widgets.theme import style_colour
from roadjury.sessions.report.wording import distance_text, percentile_text, share_text

DRIVER, VEHICLE, TAGS, _START = "Driver", "Vehicle", "Label, tags", "Start"
_OVER_LIMIT, _WORKLOAD = "Over the\nlimit", "High\nworkload"
OPTIONAL_COLUMNS = DRIVER, VEHICLE, TAGS, _START, _OVER_LIMIT, _WORKLOAD
"""They are hidden while no row has a value in them."""


def colour_of(style: object) -> QColor:
    """The colour of a style's name; grey for any other text."""
    return style_colour(STYLE_NAMES.index(str(style)) if style in STYLE_NAMES else NO_STYLE)


def rank_text(row: Any) -> str:
    return percentile_text(row.percentile_low, row.percentile, row.percentile_high)


def rate_text(rate: float, low: float, high: float) -> str:
    """Such as "3.2 (2.1 to 4.6)", or a dash where there is no rate."""
    return f"{rate:,.1f} ({low:,.1f} to {high:,.1f})" if rate == rate else "–"


def trip_columns() -> list[Column]:
    return [
        frame_column("Trip", "trip", wording=_trip_name),
        frame_column(DRIVER, "named_driver", width=130),
        frame_column(VEHICLE, "vehicle", width=80),
        frame_column(TAGS, "marks", width=80),
        _start_column(),
        frame_column("Duration", "duration_s", clock, 68),
        *_verdict_columns(),
        frame_column("Episodes", "episodes", "{:,}", 70),
        frame_column(_WORKLOAD, "high_workload_share", share_text, 72, wording=_workload, hint=_caveat),
    ]


def journey_columns() -> list[Column]:
    return [
        frame_column("Trip", "trip"),
        frame_column("Journey", "journey", "{:,}", 66),
        frame_column(DRIVER, "named_driver", width=130),
        _start_column(),
        frame_column("Duration", "length_s", clock, 68),
        *_verdict_columns(),
        frame_column("Episodes", "episodes", "{:,}", 70),
    ]


def driver_columns() -> list[Column]:
    return [
        frame_column(DRIVER, "driver", wording=_driver_name, hint=lambda row: row.why or row.driver),
        *_group_columns(),
        frame_column(_OVER_LIMIT, "over_limit_share", share_text, 72),
        frame_column("To\nreview", "unreviewed", "{:,}", 64),
        frame_column(_WORKLOAD, "high_workload_share", share_text, 76, wording=_workload, hint=_caveat),
    ]


def group_columns() -> list[Column]:
    return [
        frame_column("Group", "group"),
        frame_column("Drivers", "drivers", "{:,}", 62),
        *_group_columns(),
        frame_column("Against\nthe rest", "against_rest", width=130),
        frame_column(_OVER_LIMIT, "over_limit_share", share_text, 72),
    ]


def refusal_columns() -> list[Column]:
    return [
        Column("File", lambda row: row[0].name, width=260, hint=lambda row: str(row[0])),
        Column("Why it was not loaded", lambda row: row[1]),
    ]


def _start_column() -> Column:
    return frame_column(_START, "start", "{:%Y-%m-%d %H:%M}", 140)


def _verdict_columns() -> list[Column]:
    return [
        frame_column("Distance", "distance_km", distance_text, 86),
        frame_column("Style", "style", width=104, wording=_style, swatch=lambda row: colour_of(row.style)),
        frame_column("Percentile\n(90% interval)", "percentile", "{:.0f}", 104, wording=rank_text),
    ]


def _group_columns() -> list[Column]:
    def rate(row: Any) -> str:
        return rate_text(row.episodes_per_100km, row.rate_low, row.rate_high)

    return [
        frame_column("Trips", "trips", "{:,}", 60),
        *_verdict_columns(),
        frame_column(
            "Episodes per 100 km\n(90% interval)", "episodes_per_100km", "{:.1f}", 150, wording=rate
        ),
    ]


def _style(row: Any) -> str:
    return row.style if row.style in STYLE_NAMES else "not ranked"


def _trip_name(row: Any) -> str:
    return f"⚠ {row.trip} (file {row.file_problem})" if isinstance(row.file_problem, str) else row.trip


def _driver_name(row: Any) -> str:
    return f"{row.driver}  ⚠" if row.why else row.driver


def _workload(row: Any) -> str:
    return f"{'* ' * bool(_caveat(row))}{share_text(row.high_workload_share)}"


def _caveat(row: Any) -> str:
    return row.workload_caveat if isinstance(row.workload_caveat, str) else ""
