"""Phrases and small tables that the fleet report and a driver's report share."""

from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from roadjury.engine.style.explain import CAUSES
from roadjury.engine.text import clock
from roadjury.sessions.report.blocks import Column, Table, display_name, shown
from roadjury.sessions.report.wording import day_text, distance_text, kind_title, moment_text, percentile_text
from roadjury.sessions.study import Study

if TYPE_CHECKING:
    from roadjury.sessions.fleet.tables import Fleet

_PEAKS = {
    "speed": ("top_speed_kmh", "{:.0f} km/h"),
    "acceleration": ("peak_accel_ms2", "{:.1f} m/s²"),
    "braking": ("peak_decel_ms2", "{:.1f} m/s²"),
    "swerving": ("peak_lateral_ms2", "{:.1f} m/s² to one side"),
}


def subtitle(fleet: "Fleet") -> str:
    """The period, the tag and vehicle if the selection has them, and today's date."""
    selection, starts = fleet.selection, fleet.sums.start.dropna()
    first = selection.first_day or (starts.min().date() if len(starts) else None)
    last = selection.last_day or (starts.max().date() if len(starts) else None)
    if first and last:
        period = day_text(first) if first == last else f"{day_text(first)} to {day_text(last)}"
    else:
        period = f"From {day_text(first)}" if first else f"Up to {day_text(last)}" if last else ""
    if period and not selection.has_period and len(starts) < len(fleet.sums):
        period += ", and trips without a date"
    parts = [
        period,
        selection.tag and f"tagged “{display_name(selection.tag)}”",
        selection.vehicle and f"in {display_name(selection.vehicle)}",
        f"Written by RoadJury on {day_text(date.today())}",
    ]
    return "  ·  ".join(filter(None, parts))


def rank_of(row: Any) -> str:
    return percentile_text(row.percentile_low, row.percentile, row.percentile_high)


def rate_text(rate: float, low: float, high: float) -> str:
    """Episodes per 100 km with their interval, or a dash."""
    return f"{rate:,.1f} ({low:,.1f} to {high:,.1f})" if np.isfinite(rate) else "–"


def episode_time(row: Any) -> str:
    return (
        f"{clock(row.start_s)} into the trip"
        if pd.isna(row.start)
        else moment_text(row.start.to_pydatetime())
    )


def episode_place(study: Study, row: Any) -> str:
    """The street and the coordinates of an episode, as far as they are known. Both are private."""
    places = study.roads.places(int(row.trip_id), np.array([row.peak_s]))
    street, latitude, longitude = (places[name][0] for name in ("street", "latitude", "longitude"))
    position = f"{latitude:.5f}, {longitude:.5f}" if np.isfinite(latitude) else ""
    return ", ".join(filter(None, (display_name(str(street)), position)))


def kinds_table(fleet: "Fleet") -> Table:
    """Episodes of each kind, with their rate over the distance on which the logs could have shown them."""
    columns = [
        Column("Kind", 2, "text"),
        *map(Column, ("Episodes", "Per 100 km", "Judged over", "Highest value")),
    ]
    rows = []
    for cause in CAUSES:
        own, (peak, form) = fleet.rates.loc[cause], _PEAKS[cause]
        highest = form.format(fleet.total[peak]) if fleet.total[peak] > 0 else "–"
        if own.km > 0:
            figures = [
                shown(own.episodes, ",.0f"),
                rate_text(own.rate, own.low, own.high),
                distance_text(own.km),
            ]
        else:
            figures = ["not judged", "–", "limit unknown" if cause == "speed" else "not in the logs"]
        rows.append([kind_title(cause), *figures, highest])
    return Table(columns, rows)
