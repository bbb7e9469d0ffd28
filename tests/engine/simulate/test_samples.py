import numpy as np
import pytest

from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.simulate.drives import CLEAN, simulate_drive
from roadjury.engine.simulate.samples import SAMPLES, write_sample
from roadjury.engine.trips.loading import load_trips


@pytest.mark.parametrize("kind", SAMPLES)
def test_every_format_gives_back_the_drives_speed(kind, tmp_path):
    drive = simulate_drive(3, 60, roads=("country",), noise=CLEAN)
    [trip] = load_trips(write_sample(drive, kind, tmp_path))
    motion = estimate_motion(trip)
    truth_ms = np.interp(motion.time_s, drive.truth.time_s, drive.truth.speed_ms)
    assert trip.duration_s == pytest.approx(60, abs=0.11)
    assert motion.speed_ms == pytest.approx(truth_ms, abs=0.3)
