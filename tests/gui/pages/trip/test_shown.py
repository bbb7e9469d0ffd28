import pytest

from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.trips.loading import load_trips
from roadjury.gui.pages.trip.shown import ShownTrip


@pytest.mark.parametrize(("with_positions", "gap_s"), [(True, 600), (True, 10), (False, 100)])
@pytest.mark.parametrize("span_s", [(5, 585), (1300, 1700), (500, 1300), (602, 608)])
def test_a_range_has_its_own_distance_beside_across_and_inside_a_gap(tmp_path, with_positions, gap_s, span_s):
    times = [t for t in range(1801) if not 600 < t < 600 + gap_s]
    rows = [("time_s", "speed_kmh", "x_m", "y_m"), *((t, 72, 20 * t, 0) for t in times)]
    (log := tmp_path / "log.csv").write_text(
        "\n".join(",".join(map(str, row[: 4 if with_positions else 2])) for row in rows)
    )
    motion, measured = measure(load_trips(log)[0], MeasureSettings())
    distance_km = ShownTrip(measured, motion).distance_km(*span_s)
    assert distance_km == pytest.approx(0.02 * (span_s[1] - span_s[0]), rel=1e-3)
