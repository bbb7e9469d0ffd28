import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtWidgets import QApplication, QDialog

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.style.profile import load_profile
from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role
from roadjury.gui.pages.trip.details import WHY
from roadjury.gui.widgets import dialogs
from roadjury.sessions.study import Study
from tests.engine.video.numbered import number_of, write_numbered

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(window, drop, logs):
    drop(logs / "a.csv")
    assert window.view.current_key == "trip"
    return window.view.current


def point_at(timeline, time_s):
    return QPoint(round(timeline.view.mapViewToScene(QPointF(time_s, 0)).x()), 100)


def choose(qtbot, choice, text):
    for _ in range(choice.findText(text) - choice.currentIndex()):
        qtbot.keyClick(choice, Qt.Key.Key_Down)
    assert choice.currentText() == text


def test_a_dropped_trip_opens_on_its_worst_episode_with_its_peak_and_grounds(page):
    worst, line = page.pane.judged.episodes[0], page.details.episodes.line(0)
    hardest_ms2 = -np.nanmin(page.pane.trip.motion.felt_long_ms2)
    assert line.title == "Hard braking" and line.peak.endswith(" m/s²")
    assert float(line.peak.split()[0]) == pytest.approx(hardest_ms2, abs=0.1)
    assert line.details[1].startswith("Past the 3") and page.playhead.time_s == worst.peak_s
    assert page.player.style_badge.text() == "Hard braking"
    assert "Published panel" in page.subtitle.text()


def test_the_figures_give_a_rank_with_its_interval_or_say_that_there_is_too_little(
    page, qtbot, drop, tmp_path
):
    rank, (low, middle, high) = page.pane.figures.rank, page.pane.figures.rank_bar.percentiles
    assert rank.caption.text() == f"percentile {int(middle)} ({int(low)} to {int(high)})" and low < high
    whole = rank.caption.text()
    page.pane.timeline.set_span(10, 40)
    qtbot.waitUntil(lambda: rank.caption.text() == f"{whole}, whole trip")
    write_plain_csv(simulate_drive(1, 40), tmp_path / "short.csv")
    drop(tmp_path / "short.csv")
    assert rank.value.text() == "Not enough driving"


def test_speeding_is_not_judged_without_a_limit_and_a_limit_names_its_source(window, drop, tmp_path):
    (log := tmp_path / "fast.csv").write_text(
        "time_s,speed_kmh\n" + "".join(f"{t},115\n" for t in range(200))
    )
    drop(log)
    page = window.view.current
    assert page.pane.figures.speeding.caption.text() == "speeding was not judged"
    assert "Speeding was not judged" in page.details.episodes.empty_text
    window.workspace.set_speed_limit(90)
    assert page.pane.figures.speeding.value.text() == "100%"
    assert page.pane.timeline.lanes[0].readouts(50)[-1][0] == "limit 90 km/h, from the study's general limit"
    assert str(page.details.episodes.line(0)).startswith("Speeding, limit 90, 115 km/h. ")


def test_a_dismissed_episode_stays_listed_and_stops_counting_as_in_the_fleet(page, window):
    study, count = window.workspace.study, len(page.pane.judged.episodes)
    study.casework.review(1, page.pane.judged.episodes[0], decision="dismissed", reason="A deer")
    figures = page.pane.figures
    assert page.details.episodes.line(0).is_dismissed and page.details.episodes.count == count
    assert (
        figures.episodes.value.text() == str(count - 1) and "1 dismissed" in figures.episodes.caption.text()
    )
    assert figures.rank_bar.percentiles[1] == study.fleet.load().trips.percentile[1]


def test_a_log_of_several_ignitions_is_dated_and_seen_journey_by_journey(window, drop, tmp_path, qtbot):
    rows = [f"2026-03-14T{hour:02}:{t // 60:02}:{t % 60:02},36" for hour in (7, 16) for t in range(300)]
    (log := tmp_path / "day.csv").write_text("\n".join(["time,speed_kmh", *rows]))
    drop(log)
    page = window.view.current
    assert page.subtitle.text().startswith("Sat 14 Mar 2026, 07:00")
    choose(qtbot, page.journey_choice, "2: 14 Mar 16:00")
    assert page.pane.timeline.span_s == pytest.approx((9 * 3600, 9 * 3600 + 300), abs=2)


def test_another_page_can_open_a_trip_at_an_episode(page, window, settle):
    episode = page.pane.judged.episodes[0]
    page.playhead.move(0)
    window.show_page("start")
    window.workspace.show_trip(1, episode.peak_s)
    settle()
    assert (page.playhead.time_s, page.details.episodes.row) == (episode.peak_s, 0)
    assert not page.pane.timeline.shows_all


def test_any_column_can_be_plotted_and_a_used_one_is_raw_beside_cleaned(
    window, drop, tmp_path, qtbot, settle
):
    rows = [f"{t},{900 if t == 50 else 36},{60 + t}" for t in range(100)]
    (log := tmp_path / "pulse.csv").write_text("\n".join(["time_s,speed_mph,heart rate", *rows]))
    drop(log)
    page = window.view.current
    page.details.setCurrentWidget(picker := page.details.channels)
    settle()
    for row in range(picker.list.count()):
        picker.list.setCurrentRow(row)
        qtbot.keyClick(picker.list, Qt.Key.Key_Space)
    settle()
    readouts = {lane.title: [text for text, _ in lane.readouts(50)] for lane in page.pane.timeline.lanes}
    assert readouts["heart rate"] == ["110"]
    assert readouts["Speed, km/h"][:2] == ["57.9", "raw 1448.4"]


def test_a_followed_log_is_live_only_while_it_grows(window, logs, tmp_path, qtbot):
    lines, live = (logs / "a.csv").read_text().splitlines(keepends=True), tmp_path / "live.csv"
    live.write_text("".join(lines[:600]))
    window.workspace.follow(live)
    page = window.view.current
    qtbot.waitUntil(lambda: page.source.trip is not None, timeout=20_000)
    assert not page.subtitle.text().startswith("Live")
    qtbot.waitUntil(lambda: page.subtitle.text().startswith("Silent: no new row for"), timeout=20_000)
    assert page.player.style_badge.text() == "Log is silent"
    with live.open("a") as file:
        file.writelines(lines[600:700])
    qtbot.waitUntil(lambda: page.subtitle.text().startswith("Live"), timeout=20_000)
    assert page.player.style_badge.text() != "Log is silent"


def test_a_click_moves_the_cursor_and_explains_that_window(page, qtbot):
    qtbot.mouseClick(page.pane.timeline.viewport(), LEFT, pos=point_at(page.pane.timeline, 62))
    assert page.playhead.time_s == pytest.approx(62, abs=1) and page.details.why.when.text() == "1:00 to 1:05"
    qtbot.keyClick(page.pane.timeline, Qt.Key.Key_Right)
    assert page.details.why.when.text() == "1:05 to 1:10"


def test_dragging_with_shift_summarises_that_range(page, qtbot):
    timeline, shift = page.pane.timeline, Qt.KeyboardModifier.ShiftModifier
    first, last = point_at(timeline, 100), point_at(timeline, 160) + QPoint(0, 30)
    qtbot.mousePress(timeline.viewport(), LEFT, shift, first)
    for position in ((first + last) / 2, last):
        qtbot.wait(30)
        move = QMouseEvent(
            QEvent.Type.MouseMove,
            position,
            timeline.mapToGlobal(position),
            Qt.MouseButton.NoButton,
            LEFT,
            shift,
        )
        QApplication.sendEvent(timeline.viewport(), move)
    qtbot.mouseRelease(timeline.viewport(), LEFT, shift, last)
    assert timeline.span_s == pytest.approx((100, 160), abs=0.5)
    qtbot.waitUntil(lambda: page.pane.figures.distance.caption.text() == "in 1:00 from 1:40")
    speeds = page.pane.trip.motion.speed_ms[1000:1600]
    assert float(page.pane.figures.distance.value.text().split()[0]) == pytest.approx(
        speeds.mean() * 0.06, abs=0.03
    )


def test_selecting_an_episode_jumps_there(page, qtbot):
    page.playhead.move(0)
    qtbot.mouseClick(page.details.episodes.viewport(), LEFT, pos=QPoint(20, 10))
    worst = page.pane.judged.episodes[0]
    assert worst.start_s < page.playhead.time_s < worst.end_s and not page.pane.timeline.shows_all


def test_the_video_follows_the_cursor_and_a_clicked_episode_plays(page, window, tmp_path, qtbot):
    window.workspace.study.videos.attach(1, write_numbered(tmp_path / "drive.mp4", 250, rate=1))
    video, timeline = page.surroundings.video, page.pane.timeline

    def shows(number):
        return lambda: bool(video.picture.image) and number_of(video.picture.image) == number

    assert video.isVisible()
    page.playhead.move(62.5)
    qtbot.waitUntil(shows(62), timeout=10_000)
    timeline.setFocus()
    qtbot.keyClick(timeline, ".")
    qtbot.waitUntil(shows(63), timeout=10_000)
    assert 63 <= page.playhead.time_s < 64
    page.details.setCurrentWidget(page.details.episodes)
    qtbot.mouseClick(page.details.episodes.viewport(), LEFT, pos=QPoint(20, 10))
    before_s = page.playhead.time_s
    assert video.is_playing and before_s < page.pane.judged.episodes[0].start_s
    qtbot.waitUntil(lambda: page.playhead.time_s > before_s + 0.2)


def test_replay_runs_to_the_end_and_stops(page, qtbot):
    choose(qtbot, page.player.pace, "100×")
    qtbot.mouseClick(page.player.play, LEFT)
    assert page.player.is_playing
    qtbot.waitUntil(lambda: not page.player.is_playing, timeout=20_000)
    assert page.playhead.time_s == page.pane.trip.measured.duration_s


def test_another_profile_redraws_the_trip_at_once(page, window):
    before = page.pane.timeline.grab().toImage()
    window.workspace.set_profile(load_profile("published"))
    assert (
        page.pane.verdicts.jury.profile.name == "published" and page.pane.timeline.grab().toImage() != before
    )


def test_two_trips_lie_side_by_side_and_zoom_together(page, window, drop, logs, qtbot, settle):
    drop(logs / "b.csv")
    choose(qtbot, page.comparison.choice, "Trip: a")
    settle()
    page.pane.timeline.set_span(50, 90)
    assert (page.pane.trip.measured.name, page.comparison.pane.content.trip.measured.name) == ("b", "a")
    assert page.comparison.pane.content.timeline.span_s == pytest.approx((50, 90)) and window.width() == 1366


def test_two_trips_share_their_scales_and_read_outs_and_say_what_they_sum_up(page, drop, logs, qtbot, settle):
    drop(logs / "b.csv")
    alone = [lane.limits for lane in page.pane.timeline.lanes]
    choose(qtbot, page.comparison.choice, "Trip: a")
    settle()
    left, right = page.pane, page.comparison.pane.content
    scales = [[lane.limits for lane in pane.timeline.lanes] for pane in (left, right)]
    assert scales[0] == scales[1] != alone
    before = right.timeline.grab().toImage()
    qtbot.mouseMove(left.timeline.viewport(), point_at(left.timeline, 77))
    qtbot.waitUntil(lambda: right.timeline.grab().toImage() != before)
    left.timeline.set_span(50, 90)
    qtbot.waitUntil(lambda: [pane.span_caption.text() for pane in (left, right)] == ["0:50 to 1:30"] * 2)
    qtbot.keyClick(page.comparison.choice, Qt.Key.Key_Home)
    assert [lane.limits for lane in left.timeline.lanes] == alone


def test_opening_another_trip_keeps_the_followed_one(page, window, logs, qtbot, settle):
    window.workspace.follow(logs / "b.csv")
    qtbot.waitUntil(lambda: page.subtitle.text().startswith(("Following", "Silent")), timeout=20_000)
    assert page.player.follow.text() == "Following"
    window.workspace.show_trip(1)
    settle()
    assert (page.title.text(), list(window.workspace.trips.names().values())) == ("a", ["a", "b"])


def test_a_log_followed_until_the_study_closes_waits_to_be_read(
    page, window, logs, tmp_path, drop, qtbot, settle
):
    path = window.workspace.study.path
    window.workspace.follow(logs / "b.csv")
    window.switch_to(Study.create(tmp_path / "other.roadjury"), "start")
    drop(path)
    qtbot.mouseClick(window.view.current.notice.action, LEFT)
    settle()
    assert list(window.workspace.trips.names().values()) == ["a", "b"]


def test_a_trip_removed_while_it_is_followed_stays_removed(page, window, qtbot, settle, monkeypatch):
    qtbot.mouseClick(page.player.follow, LEFT)
    qtbot.waitUntil(lambda: page.subtitle.text().startswith(("Following", "Silent")), timeout=20_000)
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    window.view.page("fleet").trip_actions.remove(window.workspace.trips.records())
    window.workspace.show_trip(None)
    settle()
    assert (len(window.workspace.trips), page.source.trip) == (0, None)


def test_a_followed_log_of_unknown_units_goes_on_once_they_are_chosen(page, window, tmp_path, qtbot, settle):
    (log := tmp_path / "live.csv").write_text("time_s,speed\n" + "".join(f"{t},20\n" for t in range(60)))
    window.workspace.follow(log)
    qtbot.waitUntil(lambda: "not stated" in page.notice.text, timeout=20_000)
    assert "--" not in page.notice.text
    qtbot.mouseClick(page.notice.action, LEFT)
    dialog = page.findChildren(QDialog)[-1]
    dialog.options = lambda: ReadOptions(columns={Role.SPEED: ColumnChoice("speed", "m/s")})
    dialog.accept()
    qtbot.waitUntil(lambda: page.source.trip is not None, timeout=20_000)
    assert page.player.follow.isChecked() and page.pane.trip.measured.windows.features[0, 0] == pytest.approx(
        72
    )


def test_a_short_trip_laid_beside_leaves_the_zoom_alone(page, drop, tmp_path, qtbot, settle):
    write_plain_csv(simulate_drive(1, 20), tmp_path / "short.csv")
    first = page.workspace.current_trip_id
    drop(tmp_path / "short.csv")
    page.workspace.show_trip(first)
    settle()
    choose(qtbot, page.comparison.choice, "Trip: short")
    settle()
    assert page.pane.timeline.shows_all and page.comparison.pane.content.timeline.shows_all
    page.pane.timeline.set_span(100, 200)
    page.workspace.set_speed_limit(80)
    assert page.pane.timeline.span_s == pytest.approx((100, 200))


def test_plots_are_saved_as_png_and_svg(page, window, tmp_path, monkeypatch):
    for name in ("plot.png", "plot.svg"):
        monkeypatch.setattr(dialogs, "ask_save_path", lambda *_, name=name: tmp_path / name)
        window.commands["save_picture"].trigger()
    assert QImage(str(tmp_path / "plot.png")).width() == 2 * page.pane.width()
    drawing = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert "Speed, km/h" in drawing and "<image" not in drawing


def test_a_growing_log_is_followed_and_ends_like_the_finished_file(
    window, logs, tmp_path, qtbot, settle, monkeypatch
):
    window.workspace.importer.add([logs / "b.csv", logs / "c.csv"])
    settle()
    content, live = (logs / "a.csv").read_bytes(), tmp_path / "live.csv"
    live.write_bytes(content[: len(content) // 2])
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: live)
    window.commands["follow"].trigger()
    page = window.view.current
    qtbot.waitUntil(lambda: page.source.trip is not None and page.isVisible(), timeout=20_000)
    page.details.setCurrentIndex(WHY)
    assert len(page.pane.verdicts.score) < 35 and "provisional" in page.details.why.when.text()
    with live.open("ab") as file:
        file.write(content[len(content) // 2 :])
    qtbot.waitUntil(lambda: len(page.pane.verdicts.score) == 60, timeout=20_000)
    followed = page.pane.verdicts.score
    qtbot.mouseClick(page.player.follow, LEFT)
    settle()
    assert list(window.workspace.trips.names().values())[-1] == "live"
    np.testing.assert_allclose(page.pane.verdicts.score, followed)


def test_a_followed_trip_shows_its_drivers_workload_and_outlasts_a_change_of_theme(
    window, demo, qtbot, settle
):
    window.workspace.show_trip(1)
    settle()
    page = window.view.current
    opened = page.source.trip.workload.estimate
    qtbot.mouseClick(page.player.follow, LEFT)
    window.commands["theme_dark"].trigger()
    qtbot.waitUntil(lambda: window.view.current is not page)
    page = window.view.current
    qtbot.waitUntil(lambda: page.source.trip is not None and page.isVisible(), timeout=20_000)
    assert page.player.follow.isChecked() and page.source.trip.provisional
    np.testing.assert_allclose(page.source.trip.workload.estimate, opened)
    assert page.player.workload_badge.isVisible() and "unknown" not in page.player.workload_badge.text()
    window.commands["theme_light"].trigger()


def test_a_trip_whose_file_is_gone_keeps_its_verdicts(window, drop, logs, settle):
    drop(logs)
    (logs / "b.csv").unlink()
    window.workspace.show_trip(2)
    settle()
    page = window.view.current
    assert "b.csv: the file is missing" in page.notice.text and np.isfinite(page.pane.verdicts.score).any()
