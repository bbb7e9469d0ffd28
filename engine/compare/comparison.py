"""The whole comparison: type-1, single experts, filters and clustering beside RoadJury's verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from roadjury.engine.arrays import Ints
from roadjury.engine.compare.clustering import CLUSTERINGS, WARD_SAMPLE, can_cluster, cluster_styles
from roadjury.engine.compare.figures import SILHOUETTE_SAMPLE
from roadjury.engine.compare.filters import MOST_HOURS, MOST_TRIPS, compare_filters
from roadjury.engine.compare.methods import Group, Method, assess
from roadjury.engine.compare.pool import Pool
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.fuzzy.type1 import infer_type1
from roadjury.engine.messages import Message
from roadjury.engine.panel.panel import Panel
from roadjury.engine.pipeline import Measured, MeasureSettings
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.engine.trips.trip import Trip

TYPE_2 = "Type-2"
_PANEL = "Panel"
_STEPS = 6


@dataclass(frozen=True, eq=False)
class Comparison:
    jury: Jury
    trip_names: tuple[str, ...]
    pool: Pool
    methods: tuple[Method, ...]
    notes: tuple[tuple[Group | None, Message], ...]
    """What was sampled or left out, and why: for one group, or for all."""

    def group(self, group: Group) -> list[Method]:
        return [method for method in self.methods if method.group == group]


def compare(
    trips: Sequence[Measured],
    logs: Iterable[Trip],
    settings: MeasureSettings,
    jury: Jury,
    panel: Panel | None,
    progress: Progress = ignore_progress,
) -> Comparison:
    """`logs` yields the same trips in random order, for the filters; it is read only as far as they need.

    `panel` holds each expert's ratings, where they are known.
    """
    verdicts = []
    for index, trip in enumerate(trips):
        progress(index / len(trips) / _STEPS)
        verdicts.append(judge(trip.windows, jury))
    everything = Pool.of(verdicts) if verdicts else None
    if not everything or not (pool := everything.only(everything.comparable())):
        raise InputError(Message("compare.nothing"))
    notes = _sampling_notes(pool, len(everything))

    type1 = classify(infer_type1(pool.inputs, jury.profile.variables, jury.rule_base.styles))
    methods = assess(Group.INFERENCE, pool, {TYPE_2: pool.style, "Type-1": type1}, pool.style)

    if panel and panel.has_ratings:
        styles = _expert_styles(pool, jury, panel, part_of(progress, 2, _STEPS))
        methods += assess(Group.EXPERTS, pool, styles, styles[_PANEL])
    else:
        notes.append((Group.EXPERTS, Message("compare.no_experts")))

    filtered, count = compare_filters(logs, settings, jury, part_of(progress, 3, _STEPS))
    methods += filtered
    notes.append((Group.FILTERS, _filter_note(filtered, count, len(trips))))

    if can_cluster(pool.points):
        styles = {}
        for index, name in enumerate(CLUSTERINGS):
            progress((4 + index / len(CLUSTERINGS)) / _STEPS)
            styles[name] = cluster_styles(pool.points, name)
        progress(5 / _STEPS)
        methods += assess(Group.CLUSTERING, pool, {TYPE_2: pool.style, **styles}, pool.style)
    else:
        notes.append((Group.CLUSTERING, Message("compare.no_clustering")))
    return Comparison(jury, tuple(trip.name for trip in trips), pool, tuple(methods), tuple(notes))


def _expert_styles(pool: Pool, jury: Jury, panel: Panel, progress: Progress) -> dict[str, Ints]:
    rule_bases = [panel.single_rule_base(index) for index, own in enumerate(panel.ratings) if own.any()]
    styles = {}
    for index, (name, rules) in enumerate([(_PANEL, panel.rule_base), *((r.name, r) for r in rule_bases)]):
        progress(index / (len(rule_bases) + 1))
        styles[name] = classify(infer(pool.inputs, jury.profile.variables, rules.styles).score)
    return styles


def _sampling_notes(pool: Pool, window_count: int) -> list[tuple[Group | None, Message]]:
    notes: list[tuple[Group | None, Message]] = []
    if len(pool) < window_count:
        notes.append((None, Message("compare.some_windows", compared=len(pool), count=window_count)))
    if pool.points.shape[1] < pool.features.shape[1]:
        notes.append((None, Message("compare.without_swerving")))
    if len(pool) > SILHOUETTE_SAMPLE:
        notes.append((None, Message("compare.silhouette_sample", count=SILHOUETTE_SAMPLE)))
    if len(pool) > WARD_SAMPLE:
        notes.append((Group.CLUSTERING, Message("compare.ward_sample", count=WARD_SAMPLE)))
    return notes


def _filter_note(methods: Sequence[Method], trips_used: int, trip_count: int) -> Message:
    if not methods:
        return Message("compare.no_filters")
    code = "compare.all_trips" if trips_used == trip_count else "compare.some_trips"
    trips = Message(code, used=trips_used, count=trip_count)
    return Message(
        "compare.filters", windows=len(methods[0].style), trips=trips, hours=MOST_HOURS, most=MOST_TRIPS
    )
