import shutil

import pytest

from roadjury.engine.panel.simulated import SOUND_VARIETY_STEPS, simulate_ratings
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.sessions.study import Study

NAMES = ("Anna Berg", "Ben Okafor", "Carla Ruiz", "Dmitri Volkov")


@pytest.fixture(scope="session")
def driven_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driven")
    drive = simulate_drive(1, 900, briskness=0.4, harsh=(Harsh.BRAKING, Harsh.WEAVING, Harsh.SPEEDING))
    write_plain_csv(drive, folder / "Secret route.csv")
    with Study.create(folder / "driven.roadjury") as study:
        study.trips.add(folder / "Secret route.csv")
        for name, ratings in zip(NAMES, simulate_ratings(4, 0, SOUND_VARIETY_STEPS), strict=True):
            study.panel.add_expert(name, ratings, is_simulated=True)
    return study.path


@pytest.fixture
def driven(driven_file, tmp_path):
    """A study with one simulated trip, and four simulated experts who have rated every card."""
    with Study.open(shutil.copy(driven_file, tmp_path / "driven.roadjury")) as study:
        yield study
