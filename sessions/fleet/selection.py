"""The filter that the Fleet page, the inbox, exports and reports share."""

from dataclasses import dataclass
from datetime import date

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message


@dataclass(frozen=True)
class Selection:
    """A period, a driver, a tag and a vehicle. None lets everything through.

    Both days belong to the period. A journey counts for the day on which it began, by its log's own clock.
    """

    first_day: date | None = None
    last_day: date | None = None
    driver: str | None = None
    tag: str | None = None
    vehicle: str | None = None

    def __post_init__(self) -> None:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise InputError(Message("casework.backward_period", first=self.first_day, last=self.last_day))

    @property
    def has_period(self) -> bool:
        return bool(self.first_day or self.last_day)

    def __str__(self) -> str:
        parts = {
            "driver": self.driver,
            "vehicle": self.vehicle,
            "tag": self.tag,
            "from": self.first_day,
            "to": self.last_day,
        }
        chosen = [
            Message(f"casework.selection_{name}", value=value) for name, value in parts.items() if value
        ]
        return str(Message("casework.selection", parts=chosen) if chosen else Message("casework.all_trips"))


EVERYTHING = Selection()
