import numpy as np
import pytest

from roadjury.engine.panel.scenes import KMH, MPH, Scene, rule_scenes
from roadjury.engine.style.profile import BUILT_IN_PROFILES, load_profile


def test_anchors_are_everyday_comparisons_in_either_unit():
    assert Scene(50, 2, 5, 8, KMH, has_limit=False).anchors() == (
        "about 50 km/h",
        "like 0 to 50 km/h in 6.9 s",
        "like 50 to 0 km/h in 2.8 s",
        "like changing lane in 2.3 s",
    )
    assert Scene(64.4, 0.27, 5, 8, MPH, has_limit=True).anchors()[:3] == (
        "about 40 mph where the limit is 30",
        "like gaining 3 mph in 5 s",
        "like 30 to 0 mph in 2.7 s",
    )


@pytest.mark.parametrize("profile", BUILT_IN_PROFILES)
@pytest.mark.parametrize("rule", [0, 26, 67, 134])
def test_the_animated_car_has_the_four_statistics_of_its_card(profile, rule):
    scene = rule_scenes(load_profile(profile), KMH)[rule]
    step_s = 0.005
    time_s = np.arange(0, 200, step_s)
    speed = np.diff(scene.along(time_s)[0]) / step_s
    accel = np.diff(speed) / step_s
    jerk = np.diff(scene.across(time_s), 3) / step_s**3
    measured = [3.6 * speed.mean(), accel[accel > 0].mean(), -accel[accel < 0].mean(), jerk.std()]
    assert speed.min() > 0
    assert np.allclose(scene.along(time_s[1:] - step_s / 2)[1], 3.6 * speed, atol=0.05)
    assert measured == pytest.approx(
        [scene.speed_kmh, scene.accel_ms2, scene.decel_ms2, scene.jerk_ms3], rel=0.03
    )
