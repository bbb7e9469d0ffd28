"""Seeking in 720p footage: the time until the frame is painted, and whether it is the right one.

The peer is PyAV, which seeks to the key frame and decodes from there, with no window.
"""

import os
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from roadjury.gui.video.screen import Screen
from roadjury.sessions.video.attaching import read_attachment
from tests.engine.video.numbered import number_of, write_numbered

RATE_HZ, SECONDS, SEEKS = Fraction(30000, 1001), 20, 60
KINDS = (("mp4", "libx264", 1), ("mp4", "libx264", 2), ("mp4", "libx265", 1), ("ts", "libx264", 1))
"""Container, encoder, and seconds between key frames."""


def timed(seek: Callable[[float], int], frames: list[int]) -> str:
    wall_ms, errors, cpu_s = [], [], time.process_time()
    for frame in frames:
        start = time.perf_counter()
        errors.append(abs(seek(float((frame + Fraction(1, 2)) / RATE_HZ)) - frame))
        wall_ms.append(1000 * (time.perf_counter() - start))
    figures = (
        *np.percentile(wall_ms, [50, 95]),
        1000 * (time.process_time() - cpu_s) / len(frames),
        max(errors),
    )
    return " | ".join(f"{figure:.0f}" for figure in figures)


def ours(path: Path, frames: list[int]) -> str:
    screen, waiting = Screen(), QEventLoop()
    screen.set_footage(read_attachment([path], None, SECONDS).footage)
    screen.changed.connect(waiting.quit)
    screen.resize(640, 360)
    screen.show()
    waiting.exec()

    def seek(time_s: float) -> int:
        screen.show_moment(time_s)
        waiting.exec()
        screen.repaint()
        return number_of(screen.image)

    row = timed(seek, frames)
    screen.close()
    return row


def peer(path: Path, frames: list[int]) -> str:
    with av.open(path) as file:

        def seek(time_s: float) -> int:
            file.seek(int(time_s * av.time_base))
            frame = next(frame for frame in file.decode(video=0) if frame.time + 1 / RATE_HZ > time_s)
            frame.to_ndarray(format="rgb24")
            return round(frame.time * RATE_HZ)

        return timed(seek, frames)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _app = QApplication([])
    frames = (
        np.random.default_rng(0).choice(np.arange(1, int(SECONDS * RATE_HZ)), SEEKS, replace=False).tolist()
    )
    print("| | Mbit/s | Median, ms | 95%, ms | CPU, ms | Worst error, frames |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, codec, key_step_s in KINDS:
            title = f"{codec} in {suffix}, key frames {key_step_s} s apart"
            path = Path(folder, f"{codec}.{suffix}")
            write_numbered(
                path, SECONDS, rate=RATE_HZ, size=(1280, 720), codec=codec, noise=40, key_step_s=key_step_s
            )
            mbits = f"{8e-6 * path.stat().st_size / SECONDS:.1f}"
            print(f"| {title} | {mbits} | {ours(path, frames)} |", flush=True)
            if suffix == "mp4":
                print(f"| {title}, PyAV | {mbits} | {peer(path, frames)} |", flush=True)


if __name__ == "__main__":
    main()
