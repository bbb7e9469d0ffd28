"""The frames behind the Fleet page's tables, in their first order. They are made in a job."""

import pandas as pd

from roadjury.engine.style.rank import Ranks
from roadjury.gui.widgets.frame_table import sort_keys
from roadjury.sessions.fleet.tables import Fleet

_SHOWN = ("trip", "driver", "start", "duration_s", "distance_km", "episodes", *Ranks._fields)
_SHOWN_OF_TRIPS = ("vehicle", "label", "tags", "high_workload_share", "workload_caveat")
_GROUP_NAMES = {"week": "Week of %Y-%m-%d", "month": "%Y-%m"}


def trips_view(fleet: Fleet, file_problems: dict[int, str]) -> pd.DataFrame:
    """The latest first, then the undated by name."""
    table = _with_named_driver(fleet.trips[[*_SHOWN, *_SHOWN_OF_TRIPS]])
    table = table.assign(
        file_problem=pd.Series(file_problems, dtype="str"),
        marks=(table.label + ", " + table.tags).fillna(table.label).fillna(table.tags),
        name_order=sort_keys(table.trip[table.start.isna()]),
    )
    return table.sort_values(["start", "name_order"], ascending=[False, True])


def journeys_view(fleet: Fleet) -> pd.DataFrame:
    table = _with_named_driver(fleet.journeys[[*_SHOWN, "trip_id", "journey", "start_s", "end_s"]])
    return table.assign(length_s=table.end_s - table.start_s).sort_values(
        "start", ascending=False, kind="stable"
    )


def drivers_view(fleet: Fleet) -> pd.DataFrame:
    """Those who need attention first, then the others by their percentile."""
    attention, drivers = fleet.attention, fleet.drivers
    others = drivers.drop(attention.index).sort_values("percentile", ascending=False, kind="stable")
    why = ["\n".join(map(str, reasons)) for reasons in attention.reasons]
    table = pd.concat([attention.drop(columns="reasons").assign(why=why), others.assign(why="")])
    return table.assign(driver=table.index, workload_caveat=fleet.workload_caveats).rename_axis(None)


def groups_view(fleet: Fleet, grouping: str) -> pd.DataFrame:
    table = fleet.by(grouping)
    names = table.index.strftime(_GROUP_NAMES[grouping]) if grouping in _GROUP_NAMES else table.index
    return table.assign(group=names)


def _with_named_driver(table: pd.DataFrame) -> pd.DataFrame:
    """A trip that names no driver is its own, which would only repeat its name."""
    return table.assign(named_driver=table.driver.where(table.driver != table.trip))
