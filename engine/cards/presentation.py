"""A deck in one language and unit of speed: what the window, the sheet and the PDF say of each card."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roadjury.engine.cards.deck import Card, Deck
from roadjury.engine.cards.drive import LANE_WIDTH_M, Drive
from roadjury.engine.cards.scene import Scene
from roadjury.engine.cards.units import SpeedUnit
from roadjury.engine.cards.words import Words, words_in
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ
from roadjury.engine.languages import Language, capitalised
from roadjury.engine.panel.clips import Clip

_ROUNDABOUT_RADIUS_M = 15.0
"""Of the path round an ordinary single-lane roundabout."""
_HEADROOM = 1.25
"""A card's speed rises above its mean, so the axis reaches this far beyond the top of the profile's scale."""
_CLIP_AXIS_TOP_KMH = 100.0


class Fact(NamedTuple):
    """One of a card's four inputs, as the expert reads it."""

    name: str
    level: int
    level_name: str
    comparison: str
    """What the drive does, in terms that need no physics."""
    figure: str
    """The value that RoadJury measures, with its unit."""


@dataclass(frozen=True)
class Presentation:
    deck: Deck
    unit: SpeedUnit
    language: Language

    @property
    def words(self) -> Words:
        return words_in(self.language)

    def scene(self, rule: int) -> Scene:
        drive, levels = self.deck.card(rule).drive, RULE_LEVELS[rule]
        names = self.words.phrase(1, levels[1]), self.words.phrase(2, levels[2])
        top_kmh = _HEADROOM * self.deck.top_speed_kmh
        return Scene(drive, self.unit, self.language, names, top_kmh, (0, drive.duration_s))

    def clip_scene(self, clip: Clip) -> Scene:
        """A piece of real driving, with no word that hints at a rule."""
        names = self.language.tr("speeding up"), self.language.tr("braking")
        drive = Drive(clip.speed_kmh / KMH_PER_MS, clip.accel_lat_ms2, clip.limit_kmh, is_logged=True)
        return Scene(drive, self.unit, self.language, names, _CLIP_AXIS_TOP_KMH, clip.judged_s)

    def clip_figures(self, clip: Clip) -> list[tuple[str, str]]:
        """Each input's name and its figure in the stretch to rate. No term is given."""
        tr, (start_s, end_s) = self.language.tr, clip.judged_s
        judged = (clip.time_s >= start_s) & (clip.time_s <= end_s)
        along_ms2, across_ms2 = clip.accel_long_ms2[judged], np.abs(clip.accel_lat_ms2[judged]).max()
        peaks = [max(0.0, float(each.max())) for each in (along_ms2, -along_ms2)]
        texts = [
            self._mean_speed(clip.speed_kmh[judged].mean()),
            *(
                "–" if np.isnan(along_ms2).any() else tr("up to {size}", size=self._size(peak))
                for peak in peaks
            ),
            "–" if np.isnan(across_ms2) else tr("up to {size} sideways", size=self._size(across_ms2)),
        ]
        return list(zip(map(capitalised, self.words.inputs), texts, strict=True))

    def facts(self, rule: int) -> list[Fact]:
        card, words = self.deck.card(rule), self.words
        texts = self._speed(card), self._pedal(card, False), self._pedal(card, True), self._swerve(card)
        return [
            Fact(capitalised(words.inputs[which]), level, capitalised(words.levels[which][level]), *text)
            for which, (level, text) in enumerate(zip(RULE_LEVELS[rule].tolist(), texts, strict=True))
        ]

    def warning(self, rule: int) -> str:
        """Says which of the card's words its drive falls short of. Empty for most cards."""
        missed = [
            self.words.phrase(each, RULE_LEVELS[rule, each]) for each in self.deck.card(rule).missed_inputs
        ]
        if not missed:
            return ""
        return self.language.tr(
            "A car can hardly do all this at once, so the drive falls short of “{words}”. "
            "Please rate the words.",
            words=", ".join(missed),
        )

    @property
    def scale_note(self) -> str:
        """What light, medium and strong mean under the deck's profile."""
        if self.deck.profile.ordinary:
            return self.language.tr(
                "Light, medium and strong compare with everyday driving at the same speed."
            )
        return self.language.tr("Light, medium and strong mean the same at every speed.")

    def _size(self, value: float, unit: str = "m/s²") -> str:
        return f"{self.language.number(value, 1)} {unit}"

    def _mean_speed(self, speed_kmh: float) -> str:
        speed = round(speed_kmh / self.unit.kmh)
        return self.language.tr("{speed} {unit} on average", speed=speed, unit=self.unit.name)

    def _speed(self, card: Card) -> tuple[str, str]:
        tr, limit = self.language.tr, self.scene(card.rule).limit
        sign = tr("the limit is {limit} {unit}", limit=limit, unit=self.unit.name) if limit else ""
        return self._mean_speed(card.values[0]), sign

    def _pedal(self, card: Card, is_braking: bool) -> tuple[str, str]:
        tr, number, drive = self.language.tr, self.language.number, card.drive
        size = self._size(card.values[1 + is_braking])
        uses_peaks = self.deck.profile.uses_peaks
        figure = tr("up to {size}", size=size) if uses_peaks else tr("{size} on average", size=size)
        phase = next((phase for phase in drive.phases if phase.is_braking == is_braking), None)
        if phase is None:
            return "", figure
        start, end = np.rint(self.unit.of(drive.speed_ms[[phase.first, phase.last]])).astype(int)
        seconds = number((phase.last - phase.first) / RATE_HZ, 1)
        values = {"start": start, "end": end, "unit": self.unit.name, "seconds": seconds}
        return tr("from {start} to {end} {unit} in {seconds} s", **values), figure

    def _swerve(self, card: Card) -> tuple[str, str]:
        tr, number, size = self.language.tr, self.language.number, float(card.values[3])
        if self.deck.profile.uses_peaks:
            speed = round(self.unit.of(float(np.sqrt(size * _ROUNDABOUT_RADIUS_M))))
            comparison = tr("like a roundabout at {speed} {unit}", speed=speed, unit=self.unit.name)
            return comparison, tr("up to {size} sideways", size=self._size(size))
        figure = tr("sideways jerk of {size}", size=self._size(size, "m/s³"))
        if not size:
            return "", figure
        return tr("like changing lane in {seconds} s", seconds=number(lane_change_s(size), 1)), figure


def lane_change_s(jerk_ms3: float) -> float:
    """The duration T of back-to-back lane changes that have this much lateral jerk.

    One period of sinusoidal acceleration over a lane's width W has an RMS jerk of 4π²W / (√2 T³).
    """
    return float(np.cbrt(4 * np.pi**2 * LANE_WIDTH_M / (np.sqrt(2) * jerk_ms3)))
