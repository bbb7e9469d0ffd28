"""A process is killed at random moments while it rates, merges and trains."""

import multiprocessing
import os
import random
import shutil
import time
from itertools import count
from pathlib import Path

import pytest

from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.sessions.panel.packs import Pack, export_pack, merge_packs
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from roadjury.sessions.workload.training import train_study

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="200 starts are quick only with fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded"),
]


def kill_at_random(path, work, times, longest_s):
    """Yields the reopened study and what `work` had reported as accepted, `times` times over."""
    rng, original, context = random.Random(0), path.read_bytes(), multiprocessing.get_context("fork")

    def child(sender):
        study = Study.open(path)
        sender.send("ready")
        for accepted in work(study):
            sender.send(accepted)
        time.sleep(60)

    for _ in range(times):
        path.write_bytes(original)
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=child, args=(sender,))
        process.start()
        assert receiver.poll(30) and receiver.recv() == "ready"
        time.sleep(rng.uniform(0, longest_s))
        process.kill()
        process.join()
        assert process.exitcode < 0
        accepted = []
        while receiver.poll():
            accepted.append(receiver.recv())
        study = Study.open(path)
        assert study.problem is None
        yield study, accepted
        study.close()


def test_every_judgement_shown_as_accepted_survives(tmp_path):
    study = Study.create(tmp_path / "study.roadjury")
    expert = study.panel.add_expert("Simulated expert")
    study.close()

    def rate(study):
        session = RatingSession(study.panel, expert)
        session.begin(is_short=False)
        while (rule := session.rule) is not None:
            session.rate(rule % 9 + 1)
            yield rule

    survived = 0
    for reopened, accepted in kill_at_random(study.path, rate, 120, 0.04):
        ratings = reopened.panel.panel().ratings[0]
        assert all(ratings[rule] == rule % 9 + 1 for rule in accepted)
        assert (ratings > 0).sum() - len(accepted) in (0, 1)
        survived += len(accepted)
    assert survived


def test_a_merge_lands_whole_or_not_at_all(tmp_path):
    source = Study.create(tmp_path / "source.roadjury")
    shutil.copy(source.path, tmp_path / "study.roadjury")
    for number, ratings in enumerate(simulate_ratings(6)):
        export_pack(
            store := source.panel,
            store.add_expert(f"Simulated expert {number}", ratings),
            tmp_path / f"{number}.rjpack",
        )
    packs = [Pack.read(path) for path in tmp_path.glob("*.rjpack")]

    def merge(study):
        for pack in packs:
            study.backup("before merging")
            yield merge_packs(study.panel, [pack])[0].expert.name

    for reopened, accepted in kill_at_random(tmp_path / "study.roadjury", merge, 50, 0.08):
        panel = reopened.panel.panel()
        assert set(accepted) <= set(panel.names) and (panel.ratings > 0).sum() == RULE_COUNT * len(panel)


def test_training_leaves_the_ratings_and_a_whole_model_or_none(tmp_path):
    study = Study.create(tmp_path / "study.roadjury")
    study.panel.add_expert("Simulated expert", simulate_ratings(1)[0])
    drive = simulate_drive(0, 600, rate_hz=2)
    write_plain_csv(
        drive, tmp_path / "drive.csv", extra={"workload": simulate_workload(drive.truth, drive.time_s, 0, 0)}
    )
    study.trips.put(import_file(ImportRequest(tmp_path / "drive.csv", study.measure_settings)))
    settings = TrainingSettings(Learner.CONTEXT)
    trained = train_study(study, None, settings)
    study.close()

    def train(study):
        # Only storing touches the file, so the kills are aimed there.
        for number in count():
            study.workload.put(trained)
            yield number

    for reopened, accepted in kill_at_random(study.path, train, 30, 0.04):
        models = reopened.workload
        assert len(models.model_keys()) in ((2,) if accepted else (0, 2))
        assert bool(models.model_for("drive")) == bool(models.model_keys())
        assert reopened.panel.panel().ratings.all()


def test_a_migration_leaves_the_old_study_or_the_new_one_and_its_backup(tmp_path):
    original = (Path(__file__).parent / "fixtures" / "format_1.roadjury").read_bytes()
    Study.create(tmp_path / "other.roadjury").close()

    def migrate(_):
        for number in count():
            (path := tmp_path / f"{os.getpid()} {number}.roadjury").write_bytes(original)
            yield path
            Study.open(path).close()

    tried = [paths[-1] for _, paths in kill_at_random(tmp_path / "other.roadjury", migrate, 30, 0.1) if paths]
    assert tried
    for path in tried:
        kept = [path, *path.with_name(f"{path.stem} backups").glob("[!.]*")]
        assert original in [each.read_bytes() for each in kept]
        with Study.open(path) as study:
            assert (study.problem, len(study.trips), len(study.panel.experts())) == (None, 3, 3)
