"""What reading a trip decided and dropped, and the question that it may have to ask."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message, verbatim
from roadjury.engine.trips.columns.candidates import Column
from roadjury.engine.trips.columns.units import Unit
from roadjury.engine.trips.trip import ColumnChoice, Role


class UnitUndecided(InputError):
    """Neither the file nor physics tells a column's unit, so the user has to."""

    def __init__(
        self, message: str, role: Role = Role.SPEED, columns: Mapping[Role, ColumnChoice] = {}
    ) -> None:
        super().__init__(message)
        self.role = role
        self.columns = dict(columns)
        """What was found before the question arose."""


class DbcNeeded(InputError):
    """The log holds raw CAN frames, and no DBC file that describes them is known."""


@dataclass
class Findings:
    source: str
    columns: dict[Role, ColumnChoice] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    """By column label. The tracks of a file share them: a parked car is no evidence of a unit."""
    remarks: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    def use(self, role: Role, column: Column, unit: Unit | None) -> None:
        self.columns[role] = ColumnChoice(column.label, unit.name if unit else None)
        if unit:
            self.units[column.label] = unit

    def unit_of(self, column: Column) -> Unit | None:
        return self.units.get(column.label, column.unit)

    def drop(self, count: int | np.integer, what: str) -> None:
        """`what` writes its plural ending as "(s)"."""
        if count:
            self.dropped[what] += int(count)

    def ask(self, role: Role, column: Column, choices: str, example: str) -> UnitUndecided:
        return UnitUndecided(
            f'{self.source}: the unit of column "{column.label}" is not stated, and nothing in the log shows '
            f"whether it is {choices}. Choose it when importing, or give it as in "
            f'--column "{role}={column.label}:{example}".',
            role,
            {**self.columns, role: ColumnChoice(column.label)},
        )

    def branch(self) -> "Findings":
        """For one track, or for one column on trial."""
        return Findings(self.source, dict(self.columns), self.units, list(self.remarks), self.dropped.copy())

    def notes(self) -> tuple[Message, ...]:
        counts = [f"{n:,} {what.replace('(s)', 's' * (n > 1))}" for what, n in self.dropped.items()]
        texts = (*dict.fromkeys(self.remarks), *([f"Dropped {', '.join(counts)}."] if counts else []))
        return tuple(map(verbatim, texts))
