"""Gives a simulated trip a simulated video, for the demo and the self-test."""

from collections.abc import Iterable
from math import ceil, floor
from pathlib import Path

from roadjury.engine.kinematics.motion import Motion
from roadjury.engine.video.footage import Clip, Footage, OffsetSource
from roadjury.engine.video.simulated import SimulatedCamera
from roadjury.sessions.storage.files import replacing
from roadjury.sessions.study import Study


def attach_simulated_video(
    study: Study,
    trip_id: int,
    motion: Motion,
    folder: Path,
    spans_s: Iterable[tuple[float, float]] | None = None,
) -> None:
    """Films `spans_s` of the trip, or all of it, into `folder`. `motion` needs positions."""
    camera, last_s = SimulatedCamera(motion), floor(motion.time_s[-1])
    merged: list[list[int]] = []
    for start_s, end_s in sorted([(0, last_s)] if spans_s is None else spans_s):
        span = [max(floor(start_s), 0), min(ceil(end_s), last_s)]
        if merged and span[0] <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], span[1])
        else:
            merged.append(span)
    clips = []
    for start_s, end_s in merged:
        path = folder.absolute() / f"Simulated video of trip {trip_id} from {start_s} s.avi"
        with replacing(path) as draft:
            draft.write_bytes(camera.film(start_s, end_s))
        clips.append(Clip(path, path.stat().st_size, start_s - merged[0][0], end_s - start_s))
    if clips:
        study.videos.put(trip_id, Footage(tuple(clips), merged[0][0], OffsetSource.MARK))
