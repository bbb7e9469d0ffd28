import shutil

import av
import pytest

from roadjury.engine.errors import InputError
from roadjury.sessions.study import Study
from roadjury.sessions.video.simulated import attach_simulated_video
from tests.engine.video.numbered import write_numbered
from tests.workload_samples import rated_drive, write_log


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "study.roadjury") as study:
        study.trips.add(write_log(tmp_path / "log.csv", 1, 200, rated=False))
        study.trips.set_start_time(1, "2024-03-05T10:11:00Z")
        yield study


@pytest.fixture
def card(tmp_path):
    (folder := tmp_path / "card").mkdir()
    write_numbered(folder / "MOVI1.MP4", 2, created="2024-03-05T10:11:12Z")
    write_numbered(folder / "MOVI2.MP4", 3, created="2024-03-05T10:11:20Z")
    return folder


def test_a_run_is_placed_by_its_clock_and_a_marked_moment_is_stored(study, card):
    (card / "._MOVI1.MP4").write_bytes(b"Finder's")
    assert study.videos.attach(1, card).notes == ()
    footage = study.videos.footage(1)
    assert (footage.offset_s, [(clip.start_s, clip.end_s) for clip in footage.clips]) == (
        12,
        [(0, 2), (8, 11)],
    )
    assert study.videos.covers(1, 20, 23) and not study.videos.covers(1, 13, 21)
    study.videos.mark(1, trip_time_s=50, video_time_s=9.5)
    study.close()
    assert Study.read(study.path).videos.footage(1).locate(50) == (footage.clips[1], 1.5)


def test_footage_that_no_clock_matches_asks_for_a_mark_and_covers_nothing_yet(study, tmp_path):
    (note,) = study.videos.attach(1, write_numbered(tmp_path / "a.mp4", 2)).notes
    assert note.code == "video.no_video_time" and not study.videos.covers(1, 0, 1)


def test_a_file_cut_off_by_a_loss_of_power_is_left_out_of_a_run_and_refused_alone(study, card):
    whole = (card / "MOVI2.MP4").read_bytes()
    (cut := card / "MOVI3.MP4").write_bytes(whole[: whole.index(b"moov") - 4])
    (note,) = study.videos.attach(1, card).notes
    assert "MOVI3.MP4" in str(note) and "loses power" in note.public and "MOVI3" not in note.public
    with pytest.raises(InputError, match="loses power"):
        study.videos.attach(1, cut)
    assert len(study.videos.footage(1).clips) == 2


@pytest.mark.parametrize(
    "content", [b"", b"time,speed\n0,1\n", b"#EXTM3U\n#EXTINF:10,\npart.ts\n#EXT-X-ENDLIST\n"]
)
def test_what_is_no_video_is_refused(study, tmp_path, content):
    (path := tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match="not a video"):
        study.videos.attach(1, path)


def test_moved_and_renamed_files_are_found_again_and_a_namesake_is_not(study, card, tmp_path):
    study.videos.attach(1, card)
    moved = shutil.move(card, tmp_path / "archive")
    (moved / "MOVI2.MP4").rename(moved / "junction.mp4")
    card.mkdir()
    write_numbered(card / "MOVI1.MP4", 4)
    assert len(study.videos.missing()) == 2 and study.videos.relink(card) == 0
    assert study.videos.relink(moved) == 2
    footage = study.videos.footage(1)
    assert (footage.offset_s, [clip.path.name for clip in footage.clips]) == (
        12,
        ["MOVI1.MP4", "junction.mp4"],
    )


def test_footage_goes_with_its_trip(study, card):
    study.videos.attach(1, card)
    study.trips.remove([1])
    assert study.videos.trip_ids() == set() and (card / "MOVI1.MP4").exists()


def test_the_simulated_video_is_a_file_that_another_decoder_plays(study, tmp_path):
    attach_simulated_video(
        study, 1, rated_drive(1, 200)[0].truth, tmp_path, [(31, 33), (30.5, 32), (198, 210)]
    )
    footage = study.videos.footage(1)
    assert (footage.offset_s, [(clip.start_s, clip.end_s) for clip in footage.clips]) == (
        30,
        [(0, 3), (168, 170)],
    )
    with av.open(footage.clips[0].path) as file:
        assert [frame.time for frame in file.decode(video=0)] == pytest.approx([n / 10 for n in range(30)])
