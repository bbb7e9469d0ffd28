"""How often the check round finds a simulated expert's fault, and how often it accuses a sound one.

The clips come from real trips. The second part measures the marks of a panel's doubt on the real panel.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import SHARED_DATA, show
from roadjury.engine.arrays import Ints
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.panel.agreement import spreads
from roadjury.engine.panel.check.drawing import USUAL_CLIPS, draw_windows, repeat_count, strongest_rules
from roadjury.engine.panel.check.experts import check_experts
from roadjury.engine.panel.check.ratings import ClipRatings
from roadjury.engine.panel.check.result import ExpertCheck
from roadjury.engine.panel.check.simulated import Fault, faulty_cards, simulate_clip_ratings
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.simulated import SOUND_VARIETY_STEPS, simulate_ratings
from roadjury.engine.style.verdicts import judge
from roadjury.sessions.panel.driving import Driving, gather_driving
from roadjury.sessions.panel.rating_import import read_panel
from roadjury.sessions.study import Study

SEEDS = range(5000, 5200)
TRIPS = (
    "gpx",
    "nmea",
    "torque",
    "twizy",
    "dresden",
    "ikhyd",
    "sensor-logger",
    "phyphox",
    "racechrono",
    "vbo",
)
_SWERVING = 3


def is_found(fault: Fault, check: ExpertCheck) -> bool:
    if fault == Fault.CARELESS:
        return check.is_erratic
    if fault == Fault.SEVERE:
        return check.is_extreme and check.severity_steps > 0
    return _SWERVING in check.ignored_on_cards + check.ignored_in_clips


def checked(
    driving: Driving, cards_of: Callable[[int], Ints], fault: Fault | None, noise_steps: float
) -> Iterator[tuple[ExpertCheck, ...]]:
    """The findings on many panels, each with its own seed and clips. The first expert has the fault."""
    rules, faults = strongest_rules(driving.inputs, driving.variables), {0: fault} if fault else {}
    for seed in SEEDS:
        cards = faulty_cards(cards_of(seed), faults)
        panel = Panel(("",) * len(cards), ("",) * len(cards), cards)
        styles, spread = driving.verdicts(panel.rule_base), spreads(panel.votes)
        chosen = draw_windows(styles, rules, driving.trip_ids, driving.spans_s, spread, USUAL_CLIPS, seed)
        inputs = driving.inputs[np.random.default_rng(seed).permutation(chosen)]
        first, repeats = simulate_clip_ratings(
            cards, inputs, driving.variables, faults, noise_steps=noise_steps, seed=seed
        )
        repeats[:, repeat_count(USUAL_CLIPS) :] = 0
        yield check_experts(ClipRatings(inputs, driving.variables, first, repeats), panel)


def measure_findings(driving: Driving, real: Panel) -> None:
    def simulated(size: int) -> Callable[[int], Ints]:
        return lambda seed: simulate_ratings(size, seed, SOUND_VARIETY_STEPS)

    def real_cards(seed: int) -> Ints:
        """Without the eighth expert, whose real cards ignore swerving. Each in turn gets the fault."""
        return np.roll(real.ratings[:7], seed, axis=0)

    for setting, cards_of, noise_steps in (
        ("8 simulated experts", simulated(8), 0.7),
        ("4 simulated experts", simulated(4), 0.7),
        ("8 noisier simulated experts", simulated(8), 1.2),
        ("7 real experts' cards, simulated clip ratings", real_cards, 0.7),
    ):
        sound = []
        for fault in (None, *Fault):
            panels = list(checked(driving, cards_of, fault, noise_steps))
            if fault:
                show(
                    f"{setting}: {fault}, found", 100 * np.mean([is_found(fault, p[0]) for p in panels]), "%"
                )
            sound += [check for panel in panels for check in panel[bool(fault) :]]
        accused = np.mean([bool(check.findings) for check in sound])
        show(f"{setting}: of {len(sound):,} sound ones, accused", 100 * accused, "%")


def measure_doubt(study: Study, panel: Panel) -> None:
    """Of the verdicts that change when one real expert is left out, how many are marked uncertain."""
    juries = [
        replace(study.jury, rule_base=replace(panel, ratings=np.delete(panel.ratings, out, 0)).rule_base)
        for out in range(len(panel))
    ]
    counts = Counter[str]()
    for record in study.trips.records():
        windows = study.trips.measured(record).windows
        whole = judge(windows, replace(study.jury, rule_base=panel.rule_base))
        changes = np.any([judge(windows, jury).style != whole.style for jury in juries], axis=0)
        straddles = classify(whole.score_low) != classify(whole.score_high)
        counts["Verdicts"] += int(np.isfinite(whole.score).sum())
        counts["Changed by leaving out one expert"] += int(changes.sum())
        counts["Of those, missed by the type-2 interval"] += int((changes & ~straddles).sum())
        counts["Of those, not marked uncertain"] += int((changes & ~whole.uncertain).sum())
        counts["Marked as hanging on one expert"] += int(whole.hangs_on_one_expert.sum())
    for name, count in counts.items():
        show(name, count, "windows")


def main() -> None:
    if not SHARED_DATA.is_dir():
        print("The check round's benchmark needs the public data in ../shared.")
        return
    with tempfile.TemporaryDirectory() as folder, Study.create(Path(folder, "check.roadjury")) as study:
        study.trips.add(*(SHARED_DATA / "trips" / name for name in TRIPS))
        real = read_panel([SHARED_DATA / "panel"])
        measure_findings(gather_driving(study, study.jury), real)
        measure_doubt(study, real)


if __name__ == "__main__":
    main()
