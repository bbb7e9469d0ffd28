"""Finds the trips that a study holds twice."""

from collections.abc import Container, Iterable

from roadjury.sessions.trips.record import TripRecord


def copies(records: Iterable[TripRecord], rated_ids: Container[int] = ()) -> list[TripRecord]:
    """The trips that repeat another: the same bytes, read in the same way.

    The original is the one that the user has worked on, or else the one added first.
    """

    def precedence(record: TripRecord) -> tuple[bool, bool, bool, int]:
        return record.id not in rated_ids, not record.label, record.driver == record.name, record.id

    firsts: dict[tuple[str, int, str], TripRecord] = {}
    return [
        record
        for record in sorted(records, key=precedence)
        if firsts.setdefault((record.sha256, record.position, record.options), record) is not record
    ]
