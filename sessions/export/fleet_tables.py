"""The tables that leave a study. Those that `roadjury analyse` writes too have its columns first."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import KMH_PER_MS, Filter, Motion
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress
from roadjury.engine.style.tables import (
    DECIMALS,
    DRIVER_COLUMNS,
    EPISODE_COLUMNS,
    TRIP_COLUMNS,
    Judged,
    road_columns,
    windows_table,
)
from roadjury.engine.text import readable
from roadjury.sessions.casework.driver_case import driver_case
from roadjury.sessions.casework.reviews import Decision
from roadjury.sessions.fleet.store import batches
from roadjury.sessions.fleet.tables import Fleet
from roadjury.sessions.fleet.verdict_rows import episode_of
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.workload.tables import ratings_table, seconds_table

Parts = Iterator[pd.DataFrame]
_CASEWORK = ["dismissed", "unreviewed", "high_workload_share"]
_GROUP_COLUMNS = [*DRIVER_COLUMNS[1:], "rate_low", "rate_high", *_CASEWORK]
_JOURNEY_COLUMNS = [
    *("trip", "journey", "driver", "vehicle", "start_time", "start_s", "end_s"),
    *(name for name in _GROUP_COLUMNS if name not in ("trips", "duration_s", "rate_low", "rate_high")),
]
_REVIEW_COLUMNS = [
    *("trip", "driver", "start_time", "start_s", "end_s", "peak_s", "cause", "peak", "peak_unit", "severity"),
    *("decision", "reason", "note", "coached", "reviewed_at", "is_episode"),
]
_COMPARED = ("distance_km", "episodes", "episodes_per_100km", "percentile")
_COACHING_COLUMNS = [
    *("driver", "coached_on", "note", "outcome"),
    *(f"{name}_{period}" for period in ("before", "after") for name in _COMPARED),
    *("expected_per_100km", "ratio", "ratio_low", "ratio_high"),
]
_PLACES = {"latitude": float, "longitude": float, "street": "str"}
_SIGNALS = ("accel_long_ms2", "accel_lat_ms2", "jerk_lat_ms3", "felt_long_ms2", "felt_lat_ms2")
_SIGNAL_DECIMALS = 4


class StudyTables:
    """Each public method gives the table of its name, in one or more parts.

    No table holds a folder's path, and none holds a place unless `coordinates` asks for it.
    """

    def __init__(self, study: Study, whole: Fleet, fleet: Fleet, *, coordinates: bool) -> None:
        self._study, self._whole, self._fleet, self._coordinates = study, whole, fleet, coordinates
        self._records = {record.id: record for record in study.trips.records(fleet.trips.index)}
        self._notes: dict[int, str] = {}
        self._journeys = fleet.sums.groupby("trip_id").indices if fleet.selection.has_period else {}
        self.window_count = int(fleet.sums.windows.sum())
        self.refusals: dict[str, InputError] = {}
        """The logs that were needed and could not be read."""

    def windows(self, progress: Progress) -> Parts:
        for batch in self._judged(progress):
            table = windows_table(list(batch.values()))
            trip_ids = np.repeat(list(batch), [len(each.trip.windows) for each in batch.values()]).astype(int)
            table = self._with_places(table, trip_ids, "start_s")
            yield table[self._in_period(trip_ids, table.start_s, table.end_s)]

    def trips(self, progress: Progress) -> Parts:
        if not self._notes:
            for _ in self._judged(progress):
                pass
        trips, lost = self._fleet.trips, str(Message("trips.lost_note"))
        records = [self._records.get(trip_id) for trip_id in trips.index]
        # A full path would give away the user's folders; the hash tells files of one name apart.
        table = trips.assign(
            file=[record and readable(record.file.name) for record in records],
            sha256=[record and record.sha256 for record in records],
            notes=[self._notes.get(trip_id, lost) for trip_id in trips.index],
            start_time=self._clock_times(trips.index, np.zeros(len(trips))),
        )
        yield self._cut(table, [*TRIP_COLUMNS, "sha256", *_CASEWORK, "workload_caveat", "label", "tags"])

    def drivers(self, _: Progress) -> Parts:
        fleet = self._fleet
        table = fleet.drivers.assign(
            workload_caveat=fleet.workload_caveats,
            attention=fleet.attention.reasons.map(lambda reasons: " ".join(map(str, reasons))),
        )
        yield self._cut(table.reset_index(), ["driver", *_GROUP_COLUMNS, "workload_caveat", "attention"])

    def episodes(self, _: Progress) -> Parts:
        """Those that count. The dismissed ones are among the reviews."""
        table = self._fleet.episodes
        table = table[table.decision != Decision.DISMISSED].sort_values("trip_id", kind="stable")
        table = table.assign(
            rank=table.groupby("trip_id").cumcount() + 1,
            description=pd.array([str(episode_of(row).description) for row in table.itertuples()], "str"),
            start_time=self._clock_times(table.trip_id, table.start_s),
            **road_columns(table.speed_limit_kmh.to_numpy(), table.limit_source, table.road_class),
        )
        columns = [*EPISODE_COLUMNS, "vehicle", "decision", "note", "coached"]
        yield self._with_places(self._cut(table, columns), table.trip_id.to_numpy(), "peak_s")

    def journeys(self, _: Progress) -> Parts:
        table = self._fleet.journeys
        yield self._cut(
            table.assign(start_time=self._clock_times(table.trip_id, table.start_s)), _JOURNEY_COLUMNS
        )

    def weeks(self, _: Progress) -> Parts:
        """Each driver's figures for each week, which is named by its Monday."""
        table = self._fleet.driver_weeks.reset_index()
        yield self._cut(
            table.assign(week=table.week.dt.strftime("%Y-%m-%d")), ["driver", "week", *_GROUP_COLUMNS]
        )

    def groups(self, _: Progress) -> Parts:
        """The figures of each tag, vehicle and month."""
        tables = {by: self._fleet.by(by) for by in ("tag", "vehicle", "month")}
        tables["month"].index = pd.DatetimeIndex(tables["month"].index).strftime("%Y-%m")
        table = pd.concat(tables, names=["grouping", "group"]).reset_index()
        yield self._cut(table, ["grouping", "group", *_GROUP_COLUMNS, "against_rest"])

    def reviews(self, _: Progress) -> Parts:
        """Every review. `is_episode` is false where the present rules find no episode in its stretch."""
        table, episodes = self._study.casework.reviews_table(), self._fleet.episodes
        table = table[
            table.trip_id.isin(self._records) & self._in_period(table.trip_id, table.peak_s, table.peak_s)
        ]
        found = episodes.drop_duplicates("review_id").set_index("review_id")[
            ["peak", "peak_unit", "severity"]
        ]
        table = table.join(found).join(self._fleet.trips[["trip", "driver"]], on="trip_id")
        times = self._clock_times(table.trip_id, table.start_s)
        yield self._cut(table.assign(start_time=times, is_episode=table.peak.notna()), _REVIEW_COLUMNS)

    def labels(self, _: Progress) -> Parts:
        """The trips that the user has labelled or tagged."""
        yield self._fleet.trips[["trip", "label", "tags"]].dropna(subset=["label", "tags"], how="all")

    def coaching(self, progress: Progress) -> Parts:
        fleet, rows = self._fleet, []
        names = sorted({each.driver for each in fleet.coaching_dates}.intersection(fleet.drivers.index))
        for index, name in enumerate(names):
            progress(index / len(names))
            for each in driver_case(self._whole, name, fleet.selection).coachings:
                figures = (period[column] for period in (each.before, each.after) for column in _COMPARED)
                change = each.change
                ratios = change.expected_rate, change.ratio, change.low, change.high
                rows.append((name, each.day.isoformat(), each.note, str(change.outcome), *figures, *ratios))
        yield pd.DataFrame(rows, columns=_COACHING_COLUMNS).round(DECIMALS)

    def ratings(self, _: Progress) -> Parts:
        """The workload ratings that were recorded in the study, or attached to it."""
        yield ratings_table(self._study, self._records)

    def predictions(self, progress: Progress) -> Parts:
        """Workload, second by second. It reads the logs."""
        groups = batches(list(self._records.values()))
        for index, batch in enumerate(groups):
            progress(index / len(groups))
            table, refusals = seconds_table(self._study, [record.id for record in batch])
            self.refusals |= {str(each): each for each in refusals}
            if len(table):
                ids = table.trip.map({record.name: record.id for record in batch}).astype(int)
                yield table[self._in_period(ids, table.time_s, table.time_s)]

    def signals(self, progress: Progress) -> Parts:
        """The cleaned signals that the verdicts are taken from. It reads the logs."""
        for index, record in enumerate(self._records.values()):
            progress(index / len(self._records))
            try:
                motion = estimate_motion(record.load(), Filter(record.settings.filter))
            except InputError as error:
                self.refusals[str(error)] = error
                continue
            table, ids = _signals(record, motion), np.full(len(motion.time_s), record.id)
            yield self._with_places(table, ids, "time_s")[self._in_period(ids, table.time_s, table.time_s)]

    def _judged(self, progress: Progress) -> Iterator[dict[int, Judged]]:
        groups = batches(list(self._records.values()))
        for index, batch in enumerate(groups):
            progress(index / len(groups))
            judged = self._study.fleet.judge(batch, self._fleet.jury)
            self._notes |= {i: " ".join(note.public for note in each.notes) for i, each in judged.items()}
            yield judged

    def _cut(self, table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        jury = self._fleet.jury
        table = table.assign(profile=jury.profile.name, rule_base=jury.rule_base.label)
        return table[columns].round(DECIMALS).reset_index(drop=True)

    def _clock_times(self, trip_ids: pd.Series, offsets_s: pd.Series) -> pd.api.extensions.ExtensionArray:
        known = {
            trip_id: datetime.fromisoformat(text)
            for trip_id, text in self._fleet.trips.start_time.dropna().items()
        }
        times = [
            (known[trip_id] + timedelta(seconds=offset_s)).isoformat(timespec="seconds")
            if trip_id in known
            else None
            for trip_id, offset_s in zip(trip_ids, offsets_s, strict=True)
        ]
        return pd.array(times, "str")

    def _in_period(self, trip_ids: pd.Series, starts_s: pd.Series, ends_s: pd.Series) -> np.ndarray:
        """Which rows touch a selected journey. A trip that spans days may lie only partly in the period."""
        kept = np.ones(len(trip_ids), bool)
        for trip_id, rows in _rows_by_trip(trip_ids).items() if self._journeys else ():
            own = self._fleet.sums.iloc[self._journeys.get(trip_id, [])]
            first_s = own.start_s.where(own.journey > 1, 0)
            first, last = (np.asarray(each)[rows, None] for each in (starts_s, ends_s))
            kept[rows] = (
                (last >= first_s.to_numpy()) & (first <= (first_s + own.duration_s).to_numpy())
            ).any(axis=1)
        return kept

    def _with_places(self, table: pd.DataFrame, trip_ids: np.ndarray, time_column: str) -> pd.DataFrame:
        if not self._coordinates:
            return table
        times_s, places = table[time_column].to_numpy(), {name: np.full(len(table), None) for name in _PLACES}
        for trip_id, rows in _rows_by_trip(trip_ids).items():
            for name, values in self._study.roads.places(int(trip_id), times_s[rows]).items():
                places[name][rows] = values
        return table.assign(**places).astype(_PLACES)


def _rows_by_trip(trip_ids: pd.Series) -> dict[int, np.ndarray]:
    return pd.Series(np.asarray(trip_ids)).groupby(np.asarray(trip_ids)).indices


def _signals(record: TripRecord, motion: Motion) -> pd.DataFrame:
    columns = {
        "trip": record.name,
        "time_s": motion.time_s,
        "cleaned_speed_kmh": motion.speed_ms * KMH_PER_MS,
        **{name: getattr(motion, name) for name in _SIGNALS},
    }
    return pd.DataFrame(columns).round(_SIGNAL_DECIMALS)
