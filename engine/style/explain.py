"""Why a window got its verdict."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.inference import firing, panel_value
from roadjury.engine.fuzzy.rules import INPUT_LABELS, SPEED_TERMS, TERM_LABELS
from roadjury.engine.fuzzy.styles import CALM, STYLE_NAMES, classify
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.messages import Message
from roadjury.engine.style.profile import AT_REFERENCE
from roadjury.engine.style.verdicts import Verdicts

CAUSES = INPUT_LABELS
SPEED, ACCELERATION, BRAKING, SWERVING = range(len(CAUSES))
FEATURE_UNITS = ("km/h", "m/s²", "m/s²", "m/s³")
_MADE_MILD = np.eye(len(CAUSES) + 1, len(CAUSES), -1, bool)[:, None]
"""No input, and then each alone."""
_LEAST_BLAME = 0.05
"""An input stands out if it adds about half a step of the nine-term scale."""
_UNRATED_VALUE = 0.5


@dataclass(frozen=True)
class FiredRule:
    rule: int
    lower: float
    upper: float


@dataclass(frozen=True)
class Explanation:
    sentence: str
    terms: tuple[str, ...]
    """The word that fits each input best; empty where the input is unknown."""
    fired: tuple[FiredRule, ...]
    """The strongest first."""


def blame(verdicts: Verdicts, chosen: Ints) -> Floats:
    """Shape (chosen windows, 4): how far the panel's value falls when one input alone is made mild.

    This uses the rules' values and not their classes, which stay "aggressive" when two inputs are harsh.
    Speed at or under the reference, and swerving that was not seen, cannot be causes: they get -inf.
    """
    profile, inputs = verdicts.jury.profile, np.nan_to_num(verdicts.inputs[chosen])
    speed, *sizes = profile.variables
    mild_speed = (
        AT_REFERENCE if profile.uses_reference_speed else speed.terms[SPEED_TERMS.index("normal")].centre
    )
    mild = [mild_speed, *(each.terms[0].centre for each in sizes)]
    cases = np.where(_MADE_MILD, np.minimum(inputs, mild), inputs).reshape(-1, len(CAUSES))
    values = np.nan_to_num(verdicts.jury.rule_base.values, nan=_UNRATED_VALUE)
    as_driven, *milder = panel_value(cases, profile.variables, values).reshape(len(_MADE_MILD), -1)
    falls = (as_driven - np.array(milder)).T
    falls[inputs[:, SPEED] <= mild_speed, SPEED] = -np.inf
    falls[np.isnan(verdicts.values[chosen, SWERVING]), SWERVING] = -np.inf
    return falls


def explain(verdicts: Verdicts, window: int) -> Explanation:
    status = Status(verdicts.status[window])
    unscored = Message(f"style.window_{status.name.lower()}")
    if status not in (Status.MOVING, Status.UNRATED_RULE):
        return Explanation(str(unscored), ("",) * len(CAUSES), ())
    inputs, variables = verdicts.inputs[window : window + 1], verdicts.jury.profile.variables
    terms = tuple(
        "" if np.isnan(value) else names[variable.memberships(scaled).sum(axis=0).argmax()]
        for value, scaled, variable, names in zip(
            verdicts.values[window], inputs.T, variables, TERM_LABELS, strict=True
        )
    )
    lower, upper = firing(inputs, variables)[:, :, 0]
    order = np.argsort(-(lower + upper), kind="stable")
    fired = tuple(
        FiredRule(int(rule), float(lower[rule]), float(upper[rule])) for rule in order if upper[rule] > 0
    )
    sentences = (
        [_verdict(verdicts, window), *_doubts(verdicts, window)] if status == Status.MOVING else [unscored]
    )
    return Explanation(" ".join(map(str, sentences)), terms, fired)


def _verdict(verdicts: Verdicts, window: int) -> Message:
    style, values, limit_kmh = verdicts.style[window], verdicts.values[window], verdicts.limit_kmh[window]
    falls = blame(verdicts, np.array([window]))[0]
    cause, name = int(falls.argmax()), STYLE_NAMES[style].capitalize()
    speed = Message("style.speed_alone", speed_kmh=values[SPEED])
    if verdicts.jury.profile.uses_reference_speed:
        code = (
            "and_limit" if np.isfinite(limit_kmh) else "without_limit" if limit_kmh > 0 else "unknown_limit"
        )
        speed = Message(f"style.speed_{code}", speed_kmh=values[SPEED], limit_kmh=limit_kmh)
    if style == CALM or falls[cause] < _LEAST_BLAME:
        return Message("style.nothing_stands_out", style=name, speed=speed)
    if cause == SPEED:
        return Message("style.mainly_speed", style=name, speed=speed)
    kind, unit = Message(f"style.kind_{CAUSES[cause]}"), verdicts.jury.profile.units[cause]
    return Message(
        "style.mainly_manoeuvre", style=name, kind=kind, size=values[cause], unit=unit, speed=speed
    )


def _doubts(verdicts: Verdicts, window: int) -> list[Message]:
    low, high = classify(np.array([verdicts.score_low[window], verdicts.score_high[window]]))
    doubts = []
    if low != high:
        code = (
            "style.uncertain_swerving" if np.isnan(verdicts.inputs[window, SWERVING]) else "style.uncertain"
        )
        doubts.append(Message(code, low=STYLE_NAMES[low], high=STYLE_NAMES[high]))
    if verdicts.lacks_peaks[window]:
        doubts.append(Message("style.lacks_peaks"))
    if verdicts.hangs_on_one_expert[window]:
        doubts.append(Message("style.hangs_on_one_expert"))
    return doubts
