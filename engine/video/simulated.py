"""A simulated dashcam, for the demo and the self-test: the road ahead, drawn from a drive's own path."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS, Motion
from roadjury.engine.text import clock
from roadjury.engine.video.motion_jpeg import avi_bytes

RATE_HZ = 10
SIZE = WIDTH, HEIGHT = 480, 270
_FOCAL_PX, _HORIZON_PX, _CAMERA_HEIGHT_M = 340, 118, 1.4
_DIP_PX_PER_MS2 = 1.5
"""Braking dips the nose, which lifts the horizon."""
_NEAREST_M, _FARTHEST_M, _STEP_M = 2.0, 150.0, 1.5
_LEFT_EDGE_M, _CENTRE_LINE_M, _RIGHT_EDGE_M, _LINE_M = 5.4, 1.8, -1.8, 0.08
_STEPS_PER_DASH, _STEPS_PER_TREE = 6, 16
_SKY, _GRASS, _ASPHALT, _PAINT = "#b9d7ee", "#8bb070", "#5b5f66", "#f2f2ee"
_TRUNK, _LEAVES, _DASHBOARD = "#6b5138", "#4d7c4a", "#1d2127"


class SimulatedCamera:
    def __init__(self, motion: Motion) -> None:
        known = np.isfinite(motion.x_m + motion.y_m + motion.speed_ms)
        self._time_s, self._speed_ms = motion.time_s[known], motion.speed_ms[known]
        self._accel_ms2 = np.nan_to_num(motion.accel_long_ms2[known])
        # Points are complex numbers, east + i north.
        path = motion.x_m[known] + 1j * motion.y_m[known]
        self._travelled_m = np.append(0, np.cumsum(np.abs(np.diff(path))))
        self._along_m = np.arange(0, self._travelled_m[-1] + _FARTHEST_M, _STEP_M)
        driven = np.interp(self._along_m[self._along_m <= self._travelled_m[-1]], self._travelled_m, path)
        last_step = driven[-1] - driven[-2] if len(driven) > 1 else _STEP_M
        self._road = np.append(
            driven, driven[-1] + last_step * np.arange(1, len(self._along_m) - len(driven) + 1)
        )
        self._direction = np.exp(1j * np.angle(np.gradient(self._road)))
        self._font = ImageFont.load_default_imagefont()

    def film(self, start_s: float, end_s: float) -> bytes:
        """That span of the drive as an AVI file."""
        pictures = []
        for frame in range(max(round((end_s - start_s) * RATE_HZ), 1)):
            self.picture(start_s + frame / RATE_HZ).save(jpeg := io.BytesIO(), "JPEG", quality=60)
            pictures.append(jpeg.getvalue())
        return avi_bytes(pictures, SIZE, RATE_HZ)

    def picture(self, time_s: float) -> Image.Image:
        here_m, speed_ms, accel_ms2 = (
            float(np.interp(time_s, self._time_s, values))
            for values in (self._travelled_m, self._speed_ms, self._accel_ms2)
        )
        horizon = _HORIZON_PX + _DIP_PX_PER_MS2 * accel_ms2
        image = Image.new("RGB", SIZE, _SKY)
        draw = ImageDraw.Draw(image)
        draw.rectangle((0, horizon, WIDTH, HEIGHT), _GRASS)
        self._draw_road(draw, here_m, horizon)
        draw.rectangle((0, HEIGHT - 20, WIDTH, HEIGHT), _DASHBOARD)
        draw.text((8, HEIGHT - 16), "SIMULATED VIDEO", _PAINT, self._font)
        stamp = (
            f"{speed_ms * KMH_PER_MS:3.0f} km/h   {clock(int(time_s + 1e-6))}.{int(time_s * 10 + 1e-6) % 10}"
        )
        draw.text((WIDTH - 8 - self._font.getlength(stamp), HEIGHT - 16), stamp, _PAINT, self._font)
        return image

    def _draw_road(self, draw: ImageDraw.ImageDraw, here_m: float, horizon: float) -> None:
        steps = np.arange(*np.searchsorted(self._along_m, [here_m + _NEAREST_M, here_m + _FARTHEST_M]))
        eye, gaze = (np.interp(here_m, self._along_m, each) for each in (self._road, self._direction))
        # Seen from the car, the real part is the distance ahead and the imaginary part that to the left.
        centre, across = (self._road[steps] - eye) / gaze, 1j * self._direction[steps] / gaze
        in_view = np.logical_and.accumulate(centre.real > _NEAREST_M / 2)
        steps, centre, across = steps[in_view], centre[in_view], across[in_view]

        def project(left_m: float) -> Floats:
            """Shape (steps, 3): x and y in pixels, and pixels per metre."""
            point = centre + left_m * across
            scale = _FOCAL_PX / np.maximum(point.real, _NEAREST_M / 4)
            return np.column_stack(
                [WIDTH / 2 - point.imag * scale, horizon + _CAMERA_HEIGHT_M * scale, scale]
            )

        def strip(left: Floats, right: Floats, colour: str) -> None:
            if len(left) > 1:
                draw.polygon(np.vstack([left, right[::-1]])[:, :2].ravel().tolist(), colour)

        strip(project(_LEFT_EDGE_M + 0.5), project(_RIGHT_EDGE_M - 0.5), _ASPHALT)
        for edge_m in (_LEFT_EDGE_M, _RIGHT_EDGE_M):
            strip(project(edge_m + _LINE_M), project(edge_m - _LINE_M), _PAINT)
        left, right = project(_CENTRE_LINE_M + _LINE_M), project(_CENTRE_LINE_M - _LINE_M)
        for at in np.flatnonzero(steps % _STEPS_PER_DASH < 2):
            strip(left[at : at + 2], right[at : at + 2], _PAINT)
        trees = [project(side_m)[steps % _STEPS_PER_TREE == turn] for side_m, turn in ((10, 0), (-6, 7))]
        for x, y, scale in sorted(np.vstack(trees).tolist(), key=lambda tree: tree[2]):
            draw.rectangle((x - 0.2 * scale, y - 3 * scale, x + 0.2 * scale, y), _TRUNK)
            draw.ellipse((x - 1.7 * scale, y - 6.4 * scale, x + 1.7 * scale, y - 2.2 * scale), _LEAVES)
