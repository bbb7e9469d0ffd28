"""A profile: what the rules' terms mean, what is an episode, and what trips are ranked against."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from roadjury import resources
from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.messages import Message
from roadjury.engine.style import profile_file
from roadjury.engine.style.everyday import Everyday
from roadjury.engine.style.ordinary import Ordinary
from roadjury.engine.style.thresholds import Thresholds

BUILT_IN_PROFILES = ("road", "published")
DEFAULT_PROFILE = BUILT_IN_PROFILES[0]
AT_REFERENCE = 100.0
"""The speed input of driving at the reference speed, in percent."""
EVERYDAY_FILE = resources.FOLDER / "road_everyday.json"


@dataclass(frozen=True)
class Profile:
    name: str
    variables: tuple[Variable, ...]
    """The four inputs' sets, on the scales that `inputs` returns."""
    uses_peaks: bool = False
    """Whether the manoeuvres are the three peak accelerations, in m/s². Otherwise they are the features."""
    ordinary: Ordinary | None = None
    """With it, the manoeuvres are multiples of what is ordinary at that speed."""
    thresholds: Thresholds = field(default_factory=Thresholds)
    fleet: Everyday | None = None
    """The user's own driving, once calibrated."""
    sets_name: str | None = None
    """The name of the profile that was calibrated, whose sets these still are."""

    @property
    def uses_reference_speed(self) -> bool:
        """Whether speed is a percentage of the reference speed. Otherwise it is in km/h."""
        return self.uses_peaks or self.ordinary is not None

    @property
    def everyday(self) -> Everyday:
        """What trips are ranked against."""
        return self.fleet or _built_in_everyday()

    @cached_property
    def for_ranking(self) -> "Profile":
        """The profile whose sets rank trips. Those of the paper hardly tell everyday drivers apart."""
        if self.uses_reference_speed:
            return self
        return replace(load_profile(DEFAULT_PROFILE), thresholds=self.thresholds, fleet=self.fleet)

    @property
    def units(self) -> tuple[str, ...]:
        """Of the four measured values."""
        return "km/h", "m/s²", "m/s²", "m/s²" if self.uses_peaks else "m/s³"

    def values_used(self, features: Floats, peaks_ms2: Floats) -> Floats:
        """Shape (n, 4): the measured values that the terms stand for, from windows' features and peaks.

        Where a peak of acceleration or braking was not seen, the mean stands in: it is the least it can be.
        """
        if not self.uses_peaks:
            return features
        along_ms2 = np.where(np.isnan(peaks_ms2[:, :2]), features[:, 1:3], peaks_ms2[:, :2])
        return np.column_stack([features[:, 0], along_ms2, peaks_ms2[:, 2]])

    def inputs(self, values: Floats, reference_kmh: Floats, is_estimate: Bools | bool = False) -> Floats:
        """Measured values, shape (n, 4), on the scales of `variables`.

        Nobody is faster than an estimated reference, and among peaks a sideways one that was not seen counts
        as none: a log is judged on what it can show.
        """
        if not self.uses_reference_speed:
            return values
        pace = AT_REFERENCE * values[:, 0] / reference_kmh
        pace = np.where(is_estimate, np.minimum(pace, AT_REFERENCE), pace)
        inputs = np.column_stack([pace, values[:, 1:] / self._size_units(values[:, 0])])
        if self.uses_peaks:
            inputs[:, 3] = np.fmax(inputs[:, 3], 0)
        return inputs

    def measured(self, inputs: Floats, reference_kmh: Floats) -> Floats:
        """The inverse of `inputs`."""
        if not self.uses_reference_speed:
            return inputs
        speed_kmh = inputs[:, 0] * reference_kmh / AT_REFERENCE
        return np.column_stack([speed_kmh, inputs[:, 1:] * self._size_units(speed_kmh)])

    def _size_units(self, speed_kmh: Floats) -> Floats | float:
        return self.ordinary.at(speed_kmh) if self.ordinary else 1.0

    @cached_property
    def fingerprint(self) -> str:
        """A hash of what experts rate under: the name, sets and scales, but not thresholds or fleet."""
        text = profile_file.write_terms(
            self.sets_name or self.name, self.variables, self.uses_peaks, self.ordinary
        )
        return hashlib.sha256(text.encode()).hexdigest()[:8]

    @property
    def label(self) -> str:
        """How packs and cards name the sets."""
        return f"{self.sets_name or self.name} ({self.fingerprint})"

    def to_json(self) -> str:
        parts = self.uses_peaks, self.ordinary, self.thresholds, self.fleet, self.sets_name
        return profile_file.write_profile(self.name, self.variables, *parts)

    @classmethod
    def from_json(cls, text: str) -> "Profile":
        return cls(**profile_file.read_profile(text))


def load_profile(name_or_path: str | Path) -> Profile:
    """A built-in profile by name, or one from a file."""
    built_in = name_or_path in BUILT_IN_PROFILES
    path = resources.FOLDER / f"{name_or_path}_profile.json" if built_in else Path(name_or_path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            return Profile.from_json(file.read(profile_file.MAX_CHARACTERS + 1))
    except FileNotFoundError as error:
        raise InputError(Message("profile.not_found", names=BUILT_IN_PROFILES), path) from error
    except OSError as error:
        raise InputError(Message("profile.unreadable", reason=error.strerror), path) from error
    except UnicodeDecodeError as error:
        raise InputError(Message("profile.not_text"), path) from error
    except InputError as error:
        raise InputError(error.cause, path) from error


@cache
def _built_in_everyday() -> Everyday:
    return profile_file.read_everyday(EVERYDAY_FILE.read_text(encoding="utf-8"))
