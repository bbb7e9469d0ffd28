from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from roadjury.engine.errors import InputError
from roadjury.engine.simulate.drives import CLEAN, simulate_drive
from roadjury.engine.trips.trip import Channel, Role
from roadjury.engine.workload.fragments import fragments_of, has_data
from roadjury.engine.workload.history import FEATURE_MEMORY_S, FEATURE_SIGNAL, History
from tests.workload_samples import rated_fragments, rated_trip

AXES = (Role.ACCEL_X, Role.ACCEL_Y, Role.ACCEL_Z)


def without(trip, start_s, end_s, roles):
    def cut(channel):
        kept = (channel.time_s < start_s) | (channel.time_s >= end_s)
        return Channel(channel.time_s[kept], channel.values[kept], channel.source)

    return replace(
        trip, channels={role: cut(each) if role in roles else each for role, each in trip.channels.items()}
    )


def test_turning_the_phone_changes_no_fragment():
    trip = rated_trip()
    turned = Rotation.from_euler("xyz", (70, -25, 140), degrees=True).as_matrix() @ [
        trip.channels[r].values for r in AXES
    ]
    moved = {
        role: replace(trip.channels[role], values=values) for role, values in zip(AXES, turned, strict=True)
    }
    assert_allclose(
        fragments_of(replace(trip, channels=trip.channels | moved)).samples,
        fragments_of(trip).samples,
        atol=1e-6,
    )


def test_logs_of_one_drive_at_8_and_128_hz_agree():
    slow, fast = (fragments_of(simulate_drive(2, 200, rate_hz=rate, noise=CLEAN).trip()) for rate in (8, 128))
    assert np.abs(slow.samples - fast.samples)[:-1].mean(axis=(0, 1)).max() < 0.03


def test_a_tunnel_is_bridged_but_a_gap_in_the_log_is_not():
    trip = rated_trip(roles=(Role.SPEED, *AXES))
    assert has_data(fragments_of(without(trip, 100, 200, [Role.SPEED])).samples).all()
    known = has_data(fragments_of(without(trip, 100, 200, trip.channels)).samples)
    assert not known[103:200].any()
    assert known[:100].all() and known[200:].all()


@pytest.mark.parametrize("roles", [(Role.SPEED,), (Role.X, Role.Y), (Role.SPEED, Role.HEADING)])
def test_without_an_accelerometer_no_fragment_depends_on_the_future(roles):
    trip = rated_trip(roles=roles)
    so_far = replace(without(trip, 300, 1e9, trip.channels), duration_s=299.9)
    assert_allclose(fragments_of(so_far).samples, fragments_of(trip).samples[:300], atol=1e-6)


def test_a_log_of_many_days_is_refused_before_memory_is_taken():
    with pytest.raises(InputError, match="up to 7 days"):
        fragments_of(replace(rated_trip(), duration_s=3e7))


def test_history_is_the_root_of_a_fading_mean():
    samples = rated_fragments().samples
    features = History().advance(samples)[:, FEATURE_SIGNAL == "cornering"]
    for column, memory_s in zip(features.T, np.unique(FEATURE_MEMORY_S), strict=True):
        decay = np.exp(-1 / memory_s)
        assert_allclose(column**2, lfilter([1 - decay], [1, -decay], np.abs(samples[:, :, 2].mean(axis=1))))


def test_history_second_by_second_equals_the_whole_trip_at_once():
    samples = rated_fragments().samples.copy()
    samples[50:70, :, 0], samples[300:320] = 3.0, np.nan
    live = History()
    assert_allclose(np.vstack([live.advance(second[None]) for second in samples]), History().advance(samples))


@pytest.mark.parametrize(("frozen_ms", "signal"), [(1.5, "halted"), (20.0, "speed_unchanging")])
def test_a_frozen_speed_is_a_stop_when_slow_and_a_tunnel_when_fast(frozen_ms, signal):
    samples = np.zeros((60, 8, 4))
    samples[:, :, 0] = frozen_ms
    recent = dict(zip(FEATURE_SIGNAL[::-1], History().advance(samples)[-1, ::-1], strict=True))
    assert recent[signal] > 0.99
    assert recent["halted"] + recent["speed_unchanging"] < 1.01
