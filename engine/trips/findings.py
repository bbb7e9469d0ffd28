"""What reading a trip decided and dropped, and the question that it may have to ask."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.trips.columns.candidates import Column
from roadjury.engine.trips.columns.units import Unit
from roadjury.engine.trips.trip import ColumnChoice, Role


class UnitUndecided(InputError):
    """Neither the file nor physics tells a column's unit, so the user has to."""

    role = Role.SPEED
    columns: Mapping[Role, ColumnChoice] = {}
    """What was found before the question arose."""


class DbcNeeded(InputError):
    """The log holds raw CAN frames, and no DBC file that describes them is known."""


@dataclass
class Findings:
    source: str
    columns: dict[Role, ColumnChoice] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    """By column label. The tracks of a file share them: a parked car is no evidence of a unit."""
    remarks: list[Message] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """By the code of the message that counts them."""

    def use(self, role: Role, column: Column, unit: Unit | None) -> None:
        self.columns[role] = ColumnChoice(column.label, unit.name if unit else None)
        if unit:
            self.units[column.label] = unit

    def unit_of(self, column: Column) -> Unit | None:
        return self.units.get(column.label, column.unit)

    def note(self, code: str, /, **values: Any) -> None:
        self.remarks.append(Message(code, **values))

    def drop(self, count: int | np.integer, code: str) -> None:
        if count:
            self.dropped[code] += int(count)

    def ask(self, role: Role, column: Column, choices: str, example: str) -> UnitUndecided:
        """The error that asks for this column's unit."""
        error = UnitUndecided(
            Message("reading.unit_unknown", column=column.label, choices=choices),
            self.source,
            Message("reading.give_the_unit", role=role.value, column=column.label, example=example),
        )
        error.role, error.columns = role, {**self.columns, role: ColumnChoice(column.label)}
        return error

    def branch(self) -> "Findings":
        """A copy for one track, or for one column on trial."""
        return Findings(self.source, dict(self.columns), self.units, list(self.remarks), self.dropped.copy())

    def notes(self) -> tuple[Message, ...]:
        counts = [Message(code, count=count) for code, count in self.dropped.items()]
        return (*dict.fromkeys(self.remarks), *([Message("reading.dropped", parts=counts)] if counts else []))
