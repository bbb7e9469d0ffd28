"""What the drop-downs of the Trip page offer: the trips near the open one, and its journeys."""

from roadjury.engine.casework.journeys import journeys_of
from roadjury.engine.text import clock
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.sessions.report.wording import short_moment_text

_NEIGHBOURS = 250
"""A list of thousands helps nobody, and the Fleet page finds any trip."""


def neighbouring_trips(names: dict[int, str], trip_id: int | None) -> dict[int, str]:
    """The names, by id, of the trips that were added shortly before and after one."""
    ids = list(names)
    place = ids.index(trip_id) if trip_id is not None else 0
    return {key: names[key] for key in ids[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]}


def journey_options(trip: ShownTrip) -> list[tuple[str, tuple[float, float] | None]]:
    """The whole trip and each journey with its span. There are none for a trip of one journey."""
    journeys = journeys_of(trip.measured.windows)
    starts = [
        short_moment_text(at) if (at := trip.moment(start_s)) else clock(start_s) for start_s, _ in journeys
    ]
    names = [f"{number}: {start}" for number, start in enumerate(starts, start=1)]
    return (
        [(f"All {len(journeys)} journeys", None), *zip(names, journeys, strict=True)]
        if len(journeys) > 1
        else []
    )
