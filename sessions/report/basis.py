"""The fleet report's sections on what the verdicts rest on: panel, workload models, data and settings."""

import hashlib
import json
from collections.abc import Iterator

from roadjury.engine.compare.filters import FILTER_NAMES
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.panel.evidence import PanelEvidence
from roadjury.engine.text import counted, readable
from roadjury.resources import __version__
from roadjury.sessions.panel.store import PUBLISHED
from roadjury.sessions.report.blocks import Block, Column, Section, Table, Text, display_name, shown
from roadjury.sessions.report.fleet_data import FleetData, judged_trip
from roadjury.sessions.report.panel_charts import consensus_chart
from roadjury.sessions.report.wording import share_text
from roadjury.sessions.trips.record import TripRecord

MOST_QUALITY_NOTES, MOST_HASHES = 12, 100
_WORKLOAD = (
    "Each model learns from one driver's own ratings of their workload. Its scores come only from driving "
    "that was held out of training, with their 90% intervals. “Guessing” always names that driver's "
    "commonest level. Drivers without ratings are not listed."
)


def panel(data: FleetData) -> Section:
    rule_base = data.fleet.jury.rule_base
    blocks: list[Block] = [
        Text(
            f"The verdicts come from {RULE_COUNT} rules, one for each mix of speed, acceleration, braking "
            f"and swerving. These are their ratings, from 1 to 9, in the rule base {rule_base.label}."
        ),
        consensus_chart(rule_base),
    ]
    if data.rule_base_key != PUBLISHED:
        blocks.append(Text(" ".join(statement.public for statement in data.rules.statements())))
    if evidence := data.rules.evidence:
        blocks.append(_experts(data, evidence))
    return Section("The panel and its rules", blocks)


def _experts(data: FleetData, evidence: PanelEvidence) -> Table:
    names = {
        each.pseudonym: display_name(each.name)
        for each in data.study.panel.experts()
        if data.disclosure.real_names or each.is_simulated
    }
    titles = (
        "Rules rated",
        "Mean rating, 1 to 9",
        "Steps harsher than the others",
        "Rules that change without them",
    )
    rows = [
        [
            names.get(pseudonym, pseudonym),
            str(expert.rated),
            shown(expert.mean_rating, ".1f"),
            shown(expert.severity, "+z.1f"),
            str(len(expert.rules_changed_without)),
        ]
        for pseudonym, expert in zip(evidence.pseudonyms, evidence.agreement.experts, strict=True)
        if expert.rated
    ]
    return Table([Column("Expert", 2, "text"), *map(Column, titles)], rows)


def workload(data: FleetData) -> Iterator[Section]:
    store, drivers, rows = data.study.workload, data.fleet.drivers, []
    for driver in filter(store.model_keys().get, drivers.index):
        if not (model := store.model_of(driver)):
            continue
        figures = ["–"] * 3
        if model.scores:
            own, baseline = model.scores[0], model.scores[-1]
            accuracy = _with_interval(own.accuracy, own.accuracy_interval, ".0%")
            figures = [
                accuracy,
                f"{baseline.accuracy:.0%}",
                _with_interval(own.correlation, own.correlation_interval, ".2f"),
            ]
        reading = [
            model.summary.public,
            *([each.public for each in model.caveats] or ["Better than guessing."]),
        ]
        reading += ["Trips or ratings have changed since training."] * store.is_outdated(driver)
        rows.append(
            [
                display_name(driver),
                shown(drivers.high_workload_share[driver], ".0%"),
                *figures,
                " ".join(reading),
            ]
        )
    if rows:
        titles = ("Time at high workload", "Level right", "Right by guessing", "Correlation with rating")
        columns = [Column("Driver", 1.7, "text"), *map(Column, titles), Column("Model", 3.2, "text")]
        yield Section("Workload", [Text(_WORKLOAD), Table(columns, rows)])


def _with_interval(value: float | None, interval: tuple[float, float] | None, form: str) -> str:
    return shown(value, form) + (f" ({interval[0]:{form}} to {interval[1]:{form}})" if interval else "")


def quality(data: FleetData) -> Iterator[Section]:
    trips, blocks = data.fleet.trips, list[Block]()
    if len(least := trips[trips.is_judged].nsmallest(MOST_QUALITY_NOTES, "scored_share")):
        rest = " The exported trips table has the notes on all." * (len(least) < len(trips))
        notes = [
            [
                display_name(row.trip),
                share_text(row.scored_share),
                " ".join(note.public for note in judged_trip(data.study, row.Index).notes),
            ]
            for row in least.itertuples()
        ]
        blocks += [
            Text(f"Notes on {counted(len(least), 'trip')}, the least complete first.{rest}", "note"),
            Table([Column("Trip", 1, "text"), Column("Judged"), Column("Notes", 6, "text")], notes),
        ]
    if names := data.names_not_loaded:
        more = f", and {len(names) - MOST_QUALITY_NOTES:,} more" * (len(names) > MOST_QUALITY_NOTES)
        blocks.append(Text(f"Not loaded: {', '.join(names[:MOST_QUALITY_NOTES])}{more}."))
    if blocks:
        yield Section("Data quality", blocks)


def reproduction(data: FleetData) -> Section:
    study, jury, records = data.study, data.fleet.jury, data.records
    settings = [
        ["Program", f"RoadJury {__version__}"],
        ["Study", f"{display_name(study.name)} ({study.id})"],
        ["Selection", str(data.fleet.selection)],
        ["Rule base", jury.rule_base.label],
        ["Profile", jury.profile.label],
        [
            "Limit where none is known",
            f"{jury.speed_limit_kmh:g} km/h" if jury.speed_limit_kmh else "not set",
        ],
    ]
    if chosen := study.roads.map:
        # An extract is named after its place.
        name = f"{display_name(chosen.name)}, " * data.disclosure.coordinates
        settings.append(["Map", f"{name}fingerprint {chosen.fingerprint[:16]}. {chosen.credit}"])
    if own_limits := len(study.roads.limits()):
        settings.append(["Limits set in the study", f"{own_limits:,}"])
    measurings = [_measuring(record) for record in {each.measured_with: each for each in records}.values()]
    settings += [["Measuring", "; ".join(measurings)]] * bool(measurings)
    blocks: list[Block] = [
        Table([Column("Setting", 1, "text"), Column("Value", 2.6, "text")], settings),
        Text("The profile in full", "subheading"),
        Text(json.dumps(json.loads(jury.profile.to_json()), ensure_ascii=False), "code"),
    ]
    if records:
        blocks += [
            Text("The logs, as they were when judged", "subheading"),
            *_hashes(records, len(measurings) > 1),
        ]
    return Section("To reproduce this report", blocks)


def _hashes(records: list[TripRecord], with_measuring: bool) -> Iterator[Block]:
    files = list({(record.path, record.sha256): record for record in records}.values())
    if len(files) > MOST_HASHES:
        lines = "".join(sorted({f"{record.sha256}\n" for record in files}))
        yield Text(
            "The exported trips table has the SHA-256 of each of the "
            f"{len(files):,} logs. The distinct ones, "
            "sorted and each on a line, have this SHA-256:",
            "note",
        )
        yield Text(hashlib.sha256(lines.encode()).hexdigest(), "code")
        return
    rows = [
        [
            "; ".join([readable(each.file.name), *_choices(each), *[_measuring(each)] * with_measuring]),
            each.sha256,
        ]
        for each in files
    ]
    yield Table([Column("File", 1, "text"), Column("SHA-256", 1.1, "code")], rows)


def _measuring(record: TripRecord) -> str:
    settings = record.settings
    windows = f"windows of {settings.window_s:g} s every {settings.step_s:g} s"
    return f"{FILTER_NAMES[Filter(settings.filter)]}, {windows}"


def _choices(record: TripRecord) -> list[str]:
    """The user's reading options, as the command line takes them."""
    options = record.read_options
    return [
        *(f"--column {role}={c.name}{f':{c.unit}' if c.unit else ''}" for role, c in options.columns.items()),
        *(f"--dbc {path.name}" for path in options.dbc),
        *["--all-tracks"] * options.all_tracks,
    ]
