"""What the Fleet page's tables show."""

from collections.abc import Callable
from typing import Any

from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.style.summary import Summary
from roadjury.engine.text import clock
from roadjury.gui.widgets.table import Column
from roadjury.gui.widgets.theme import style_colour
from roadjury.sessions.fleet.totals import FleetRow, Totals

OPTIONAL_COLUMNS = _LABEL, _WORKLOAD = "Label", "High\nworkload"


def _verdict_columns(distance_km: Callable[[Any], float]) -> list[Column]:
    def of(figure: Callable[[Summary], float]) -> Callable[[Any], float | None]:
        return lambda row: figure(row.summary) if row.summary else None

    def share(style: int) -> Column:
        return Column(
            STYLE_NAMES[style].capitalize(), of(lambda s: s.shares[style]), "{:.0%}", (52, 76, 84)[style]
        )

    def episode_rate(row: FleetRow | Totals) -> float | None:
        return row.summary.episodes_per_100km(distance_km(row)) if row.summary else None

    return [
        Column("Distance", distance_km, "{:,.2f} km", 90),
        Column("Scored", of(lambda s: s.scored_share), "{:.0%}", 62),
        Column("Score", of(lambda s: s.score), "{:.2f}", 54),
        Column(
            "Overall",
            _overall,
            width=104,
            swatch=lambda row: style_colour(row.summary.style) if row.summary else None,
        ),
        *(share(style) for style in range(len(STYLE_NAMES))),
        Column("Episodes\nper 100 km", episode_rate, "{:,.1f}", 84),
        Column(
            _WORKLOAD,
            _high_workload,
            _share_with_caveat,
            74,
            hint=lambda row: row.workload.caveat if row.workload else "",
        ),
    ]


def _overall(row: FleetRow | Totals) -> str | None:
    return row.summary.style_name if row.summary and row.summary.scored else None


def _high_workload(row: FleetRow | Totals) -> tuple[float, str] | None:
    workload = row.workload
    return (workload.high_share, workload.caveat) if workload and workload.high_share is not None else None


def _share_with_caveat(workload: tuple[float, str]) -> str:
    return f"{'* ' * bool(workload[1])}{workload[0]:.0%}"


def _trip_name(row: FleetRow) -> str:
    return f"⚠ {row.record.name} (file {row.file_problem})" if row.file_problem else row.record.name


def trip_columns() -> list[Column]:
    return [
        Column("Trip", _trip_name, hint=lambda row: str(row.record.file)),
        Column("Driver", lambda row: row.record.driver, width=132),
        Column(_LABEL, lambda row: row.record.label, width=84),
        Column("Duration", lambda row: row.record.duration_s, clock, 72),
        *_verdict_columns(lambda row: row.record.distance_km),
    ]


def driver_columns() -> list[Column]:
    return [
        Column("Driver", lambda row: row.name),
        Column("Trips", lambda row: row.trips, "{:,}", 64),
        Column("Duration", lambda row: row.duration_s, clock, 86),
        *_verdict_columns(lambda row: row.distance_km),
    ]


def refusal_columns() -> list[Column]:
    return [
        Column("File", lambda row: row[0].name, width=260, hint=lambda row: str(row[0])),
        Column("Why it was not loaded", lambda row: row[1]),
    ]
