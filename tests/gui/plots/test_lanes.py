import numpy as np
import pytest
from PySide6.QtGui import QColor

from roadjury.gui.plots.lanes import ChannelLane, Curve, CurveLane, MarkLane
from roadjury.gui.plots.timeline import Timeline


def test_a_slow_channel_is_read_out_between_its_samples_but_not_in_a_gap():
    time_s = np.array([0.0, 5, 10, 100, 105])
    lane = ChannelLane("pulse", time_s, [Curve("", np.array([60.0, 70, 80, 90, 100]), "red")])
    assert [lane.readouts(each)[0][0] for each in (4, 8, 50, 103)] == ["70", "80", "–", "100"]


@pytest.mark.parametrize("values", [[], [np.nan], [7.0, 7.0], [1.7e9, 1.8e9], [-1e-9, 1e-9]])
def test_any_channel_gets_a_scale_that_holds_it(themed_app, qtbot, values):
    lane = ChannelLane("any", np.arange(len(values), dtype=float), [Curve("", np.array(values), "red")])
    assert all(lane.limits[0] < value < lane.limits[1] for value in values if value == value)
    qtbot.addWidget(timeline := Timeline("test"))
    timeline.set_lanes([lane], 2)
    assert not timeline.grab().isNull()


def test_a_cropped_lane_is_scaled_to_its_own_span():
    time_s = np.arange(100.0)
    lane = CurveLane("speed", time_s, [Curve("", np.where(time_s > 80, 200.0, 30.0), "red")], 50, False)
    assert lane.limits[1] > 200 > 60 > lane.cropped((10, 40)).limits[1]


def test_an_episode_of_a_second_stays_visible_in_ten_hours(themed_app, qtbot):
    qtbot.addWidget(timeline := Timeline("test"))
    timeline.resize(600, 80)
    timeline.show()
    lane = MarkLane("", np.array([[18_000.0, 18_001]]), ["stop"], np.array([False]), QColor("#ff0000"))
    timeline.set_lanes([lane], 36_000)
    picture = timeline.grab().toImage()
    red = [x for x in range(600) if picture.pixelColor(x, 40).name() == "#ff0000"]
    assert len(red) == 4 and 300 < red[0] < 320
