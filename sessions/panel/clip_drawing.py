"""Draws a check round's clips from a study's trips."""

import random
import secrets
from collections.abc import Iterator

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.kinematics.windows import Windows
from roadjury.engine.messages import Message
from roadjury.engine.panel.agreement import spreads
from roadjury.engine.panel.check.drawing import (
    FEWEST_CLIPS,
    MOST_CLIPS,
    USUAL_CLIPS,
    draw_windows,
    repeat_count,
    strongest_rules,
)
from roadjury.engine.panel.clips import Clip, cut_clip
from roadjury.engine.pipeline import measure
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.style.reference import limits_of, reference_speeds
from roadjury.sessions.panel.check_round import ClipSource
from roadjury.sessions.panel.driving import gather_driving
from roadjury.sessions.study import Study
from roadjury.sessions.trips.store import TripRecord


def draw_check_round(
    study: Study, count: int = USUAL_CLIPS, progress: Progress = ignore_progress, *, seed: int | None = None
) -> int:
    """Begins a check round on up to `count` clips, and returns their number.

    The clips are cut from the logs, so trips whose files are missing or changed give none.
    """
    if not FEWEST_CLIPS <= count <= MOST_CLIPS:
        raise InputError(Message("panel.clip_count", least=FEWEST_CLIPS, most=MOST_CLIPS))
    seed = secrets.randbits(64) if seed is None else seed
    jury, records = study.jury, {each.id: each for each in study.trips.records() if not each.file_problem()}
    driving = gather_driving(study, jury, records.values(), part_of(progress, 0, 2))
    # An unfinished rule base has no verdict on some driving, which is no reason to leave that out.
    base = published_rule_base() if np.isnan(jury.rule_base.values).any() else jury.rule_base
    chosen = draw_windows(
        driving.verdicts(base),
        strongest_rules(driving.inputs, driving.variables),
        driving.trip_ids,
        driving.spans_s,
        spreads(study.panel.panel().own_votes),
        count,
        seed,
    )
    trip_ids, windows = driving.trip_ids[chosen], driving.windows[chosen]
    clips: list[tuple[Clip, ClipSource]] = []
    for index, trip_id in enumerate(wanted := np.unique(trip_ids).tolist()):
        reading = part_of(part_of(progress, 1, 2), index, len(wanted))
        clips += _clips_of(study, records[trip_id], windows[trip_ids == trip_id].tolist(), reading)
    if len(clips) < FEWEST_CLIPS:
        raise InputError(Message("panel.too_few_clips", count=len(clips), least=FEWEST_CLIPS))
    # Their order must not tell which come from one trip.
    random.Random(seed).shuffle(clips)
    study.panel.check.begin(clips, repeat_count(len(clips)), study.panel.last_round())
    return len(clips)


def _clips_of(
    study: Study, record: TripRecord, indices: list[int], progress: Progress
) -> Iterator[tuple[Clip, ClipSource]]:
    motion, _ = measure(record.load(progress), record.settings)
    windows: Windows = study.trips.measured(record).windows
    limit_kmh = limits_of(windows, study.speed_limit_kmh).limit_kmh
    reference_kmh = reference_speeds(windows, limit_kmh)
    for at in indices:
        if clip := cut_clip(motion, float(windows.start_s[at]), float(windows.end_s[at]), limit_kmh[at]):
            start_s = float(windows.start_s[at] - clip.judged_s[0])
            measured = windows.features[at].tolist(), windows.peaks_ms2[at].tolist(), float(reference_kmh[at])
            yield clip, ClipSource(record.id, start_s, *measured)
