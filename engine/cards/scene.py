"""What the animation and the speed trace show, for a card or for a clip of real driving."""

from dataclasses import dataclass

from roadjury.engine.cards.drive import Drive
from roadjury.engine.cards.units import SpeedUnit
from roadjury.engine.languages import Language


@dataclass(frozen=True)
class Scene:
    drive: Drive
    unit: SpeedUnit
    language: Language
    pedal_names: tuple[str, str]
    """What to call speeding up and braking."""
    axis_top_kmh: float
    """The speed axis reaches at least this far, so that the same slope means the same on every card."""
    judged_s: tuple[float, float]
    """The start and end of the stretch to rate."""

    @property
    def limit(self) -> int | None:
        """The number on the road's sign."""
        return round(self.drive.limit_kmh / self.unit.kmh) if self.drive.limit_kmh else None

    def caption(self, time_s: float) -> str:
        """The speed at that moment and what the driver is doing, for example '38 km/h, strong braking'."""
        drive = self.drive
        speed = f"{self.unit.of(drive.speed_at(time_s)):.0f} {self.unit.name}"
        phase = drive.phase_at(time_s)
        return f"{speed}, {self.pedal_names[phase.is_braking]}" if phase else speed
