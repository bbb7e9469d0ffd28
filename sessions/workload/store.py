"""The workload ratings and trained models of a study. Reading them needs NumPy alone."""

import json
import logging
import uuid
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.text import natural_key
from roadjury.engine.workload.model import WorkloadModel
from roadjury.engine.workload.model_json import model_from_json, model_to_json
from roadjury.engine.workload.ratings import Ratings
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study_file import StudyFile

RECORDED = "recorded"
_SCALES = "workload_scale_tops"

Stamp = list[str | None]
"""A trip's file hash, its column mapping, and the key of its stored ratings."""

_parsed = lru_cache(maxsize=128)(model_from_json)


@dataclass(frozen=True)
class StoredRatings:
    ratings: Ratings
    source: str
    """RECORDED, or the name of the file that they came from."""


@dataclass(frozen=True)
class Trained:
    """The outcome of training, ready for `WorkloadStore.put`."""

    personal: Mapping[str, WorkloadModel]
    stamps: Mapping[str, Mapping[str, Stamp]]
    """`WorkloadStore.stamps_by_driver` from before training began."""
    pooled: WorkloadModel | None
    refusals: tuple[InputError, ...]

    @property
    def problems(self) -> tuple[str, ...]:
        """The refusals as sentences."""
        return tuple(map(str, self.refusals))


class WorkloadStore:
    def __init__(self, study: StudyFile) -> None:
        self._study = study

    def ratings(self, trip_id: int) -> StoredRatings | None:
        rows = self._study.database.query(
            "SELECT steps, source FROM workload_rating WHERE trip_id = ?", (trip_id,)
        )
        if not rows:
            return None
        return StoredRatings(
            Ratings(*np.frombuffer(rows[0]["steps"], "<f8").reshape(-1, 2).T), rows[0]["source"]
        )

    def rated_ids(self) -> list[int]:
        """Of the trips whose ratings exist only in the study."""
        return [
            row[0] for row in self._study.database.query("SELECT trip_id FROM workload_rating ORDER BY 1")
        ]

    def set_ratings(self, trip_id: int, ratings: Ratings, source: str) -> None:
        steps = np.column_stack([ratings.time_s, ratings.values]).astype("<f8").tobytes()
        with self._study.database.transaction() as changes:
            changes.execute(
                "INSERT OR REPLACE INTO workload_rating SELECT id, ?, ?, ? FROM trip WHERE id = ?",
                (source, uuid.uuid4().hex, steps, trip_id),
            )

    def remove_ratings(self, trip_id: int) -> None:
        with self._study.database.transaction() as changes:
            changes.execute("DELETE FROM workload_rating WHERE trip_id = ?", (trip_id,))

    def scale_top(self, driver: str) -> int | None:
        """Of the slider with which the driver last recorded."""
        return self._study.setting(_SCALES, {}).get(driver)

    def set_scale_top(self, driver: str, top: int) -> None:
        self._study.set_setting(_SCALES, self._study.setting(_SCALES, {}) | {driver: top}, Topic.WORKLOAD)

    def model_keys(self) -> dict[str | None, str]:
        """By driver; the pooled model's is under None. A key changes whenever its model does."""
        return dict(map(tuple, self._study.database.query("SELECT driver, key FROM workload_model")))

    def model_for(self, driver: str) -> WorkloadModel | None:
        """The driver's own model, else the pooled one."""
        return self.model_of(driver) or self.pooled_model()

    def pooled_model(self) -> WorkloadModel | None:
        return self.model_of(None)

    def personal_models(self) -> dict[str, WorkloadModel]:
        """Of the drivers who have trips in the study."""
        query = "SELECT driver FROM workload_model WHERE driver IN (SELECT driver FROM trip)"
        drivers = sorted((row["driver"] for row in self._study.database.query(query)), key=natural_key)
        return {driver: model for driver in drivers if (model := self.model_of(driver))}

    def drivers(self, most: int) -> list[str]:
        """Up to `most` of them: first those with a model of their own, then those who drove longest."""
        query = """SELECT driver FROM trip GROUP BY driver
                   ORDER BY driver IN (SELECT driver FROM workload_model WHERE driver NOTNULL) DESC,
                            sum(duration_s) DESC LIMIT ?"""
        return [row[0] for row in self._study.database.query(query, (most,))]

    def trips_of(self, driver: str) -> dict[int, str]:
        """Names by trip id."""
        query = "SELECT id, name FROM trip WHERE driver = ? ORDER BY id"
        return dict(map(tuple, self._study.database.query(query, (driver,))))

    def likeliest_rated(self, driver: str) -> int | None:
        """The id of the driver's trip that most likely has ratings: one rated here, or else the longest."""
        query = """SELECT id FROM trip WHERE driver = ?
                   ORDER BY id IN (SELECT trip_id FROM workload_rating) DESC, duration_s DESC, id LIMIT 1"""
        return next((row[0] for row in self._study.database.query(query, (driver,))), None)

    def stamps_by_driver(self, driver: str | None = None) -> dict[str, dict[str, Stamp]]:
        """Of all drivers or of one, each by the names of their trips."""
        rows = self._study.database.query(
            """SELECT driver, name, sha256, options, workload_rating.key FROM trip
               LEFT JOIN workload_rating ON trip_id = trip.id WHERE driver = coalesce(?, driver)""",
            (driver,),
        )
        stamps: dict[str, dict[str, Stamp]] = {}
        for own_driver, name, *stamp in rows:
            stamps.setdefault(own_driver, {})[name] = stamp
        return stamps

    def is_outdated(self, driver: str) -> bool:
        """Whether the trips or ratings behind the driver's own model have changed, or ratings were added."""
        rows = self._study.database.query("SELECT stamps FROM workload_model WHERE driver = ?", (driver,))
        then = json.loads(rows[0]["stamps"]) if rows else None
        return then is not None and then != _rated(self.stamps_by_driver(driver).get(driver, {}), then)

    def put(self, trained: Trained) -> None:
        """Replaces the models that were trained, all or none."""
        rows: list[tuple[str | None, str, str, str]] = [
            (
                driver,
                uuid.uuid4().hex,
                json.dumps(_rated(trained.stamps[driver], model.trips)),
                model_to_json(model),
            )
            for driver, model in trained.personal.items()
        ]
        if trained.pooled:
            rows.append((None, uuid.uuid4().hex, "{}", model_to_json(trained.pooled)))
        with self._study.database.transaction() as changes:
            for row in rows:
                changes.execute("DELETE FROM workload_model WHERE driver IS ?", row[:1])
                changes.execute("INSERT INTO workload_model VALUES (?, ?, ?, ?)", row)

    def remove_model(self, driver: str) -> None:
        """The driver's own, and the pooled one, which may have learnt from the same ratings."""
        with self._study.database.transaction() as changes:
            changes.execute("DELETE FROM workload_model WHERE driver = ? OR driver IS NULL", (driver,))

    def model_of(self, driver: str | None) -> WorkloadModel | None:
        """The driver's own model, or for None the pooled one."""
        rows = self._study.database.query("SELECT model FROM workload_model WHERE driver IS ?", (driver,))
        try:
            return _parsed(rows[0]["model"]) if rows else None
        except InputError as error:
            # Training again restores it, and must not be blocked by it.
            logging.getLogger(__name__).warning("%s: %s: %s", self._study.path, driver or "pooled", error)
            return None


def _rated(stamps: Mapping[str, Stamp], names: Collection[str]) -> dict[str, Stamp]:
    """The trips in `names`, and those with stored ratings."""
    return {name: stamp for name, stamp in stamps.items() if name in names or stamp[-1]}
