"""The report's sections on what the verdicts rest on: panel, workload models, data and settings."""

import json
from collections.abc import Iterator

import numpy as np

from roadjury.engine.compare.filters import FILTER_NAMES
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.panel.agreement import WIDE_SPAN
from roadjury.engine.panel.alpha import describe_alpha
from roadjury.engine.style.summary import UNSCORED_REASONS
from roadjury.engine.text import counted, readable
from roadjury.engine.workload.tables import describe
from roadjury.resources import __version__
from roadjury.sessions.panel.store import LIVE
from roadjury.sessions.report.blocks import Block, Column, Section, Table, Text, shown
from roadjury.sessions.report.charts import rule_chart
from roadjury.sessions.report.evidence import Evidence
from roadjury.sessions.trips.store import TripRecord

MOST_QUALITY_NOTES = 12
_WORKLOAD = (
    "Each model learns from one driver's own ratings of their workload. Its scores come only from driving "
    "that was held out of training. “Guessing” always names that driver's commonest level. Drivers without "
    "ratings are not listed."
)


def panel(evidence: Evidence) -> Section:
    rule_base = evidence.fleet.jury.rule_base
    blocks: list[Block] = [
        Text(
            f"The verdicts come from {RULE_COUNT} rules, one for each mix of speed, acceleration, braking "
            f"and swerving. These are their values, from 0 to 1, in the rule base {rule_base.label}."
        ),
        rule_chart(rule_base),
    ]
    if evidence.agreement:
        blocks += [Text("How far this study's experts agree", "subheading"), *_agreement(evidence)]
    return Section("The panel and its rules", blocks)


def _agreement(evidence: Evidence) -> Iterator[Block]:
    agreement, experts = evidence.agreement, evidence.panel
    assert agreement
    if evidence.rule_base_key != LIVE:
        yield Text("These are the ratings as they stand today. They are not the rule base above.")
    if np.isfinite(agreement.alpha):
        yield Text(
            f"Krippendorff's ordinal alpha is {agreement.alpha:.2f} (95% interval "
            f"{shown(agreement.alpha_low, '.2f')} to {shown(agreement.alpha_high, '.2f')}): "
            f"{describe_alpha(agreement.alpha)}. On {counted(agreement.wide_rules, 'rule')}, ratings lie "
            f"{WIDE_SPAN} or more of the nine steps apart."
        )
    yield Text(
        f"Ratings are merged by the method “{experts.quantifier.name}”. {experts.quantifier.explain()}"
    )
    names = (
        experts.names if evidence.disclosure.real_names or evidence.panel_is_simulated else experts.pseudonyms
    )
    titles = (
        "Rules rated",
        "Mean rating, 1 to 9",
        "Steps harsher than the others",
        "Rules that change without them",
    )
    rows = [
        [
            name,
            str(e.rated),
            shown(e.mean_rating, ".1f"),
            shown(e.severity, "+z.1f"),
            str(len(e.rules_changed_without)),
        ]
        for name, e in zip(names, agreement.experts, strict=True)
        if e.rated
    ]
    yield Table([Column("Expert", 2, "text"), *map(Column, titles)], rows)


def workload(evidence: Evidence) -> Section:
    if not evidence.workload_models:
        return Section("Workload", [Text("No workload model has been trained in this study.")])
    store, rows = evidence.study.workload, []
    high = {each.name: each.workload.high_share for each in evidence.drivers if each.workload}
    for driver, model in evidence.workload_models.items():
        figures = ["–"] * 3
        if model.scores:
            own, baseline = model.scores[0], model.scores[-1]
            figures = [f"{own.accuracy:.0%}", f"{baseline.accuracy:.0%}", shown(own.correlation, ".2f")]
        reading = [describe(model)[0], model.caveat or "Better than guessing."]
        reading += ["Trips or ratings have changed since training."] * store.is_outdated(driver)
        rows.append([driver, shown(high.get(driver), ".0%"), *figures, " ".join(reading)])
    titles = ("Time at high workload", "Level right", "Right by guessing", "Correlation with rating")
    columns = [Column("Driver", 1.7, "text"), *map(Column, titles), Column("Model", 3.2, "text")]
    return Section("Workload", [Text(_WORKLOAD), Table(columns, rows)])


def quality(evidence: Evidence) -> Iterator[Section]:
    trips = evidence.fleet.trips
    if not trips:
        return
    counts = np.bincount(np.concatenate([trip.verdicts.status for trip in trips]), minlength=len(Status))
    reasons = {Status.MOVING: "Judged", **{s: f"Left out: {why}" for s, why in UNSCORED_REASONS.items()}}
    rows = [
        [why, f"{counts[s]:,}", f"{counts[s] / counts.sum():.1%}"] for s, why in reasons.items() if counts[s]
    ]
    least = sorted(trips, key=lambda trip: trip.summary.scored_share)[:MOST_QUALITY_NOTES]
    rest = " The exported trips table has the notes on all." * (len(least) < len(trips))
    notes = [
        [trip.trip.name, f"{trip.summary.scored_share:.0%}", " ".join(note.public for note in trip.notes)]
        for trip in least
    ]
    blocks: list[Block] = [
        Table([Column("Windows", 4, "text"), Column("Count"), Column("Share")], rows),
        Text(f"Notes on {counted(len(least), 'trip')}, the least complete first.{rest}", "note"),
        Table([Column("Trip", 2.2, "text"), Column("Judged", 0.85), Column("Notes", 6.5, "text")], notes),
    ]
    if names := evidence.names_not_loaded:
        more = f", and {len(names) - MOST_QUALITY_NOTES:,} more" * (len(names) > MOST_QUALITY_NOTES)
        blocks.append(Text(f"Not loaded: {', '.join(names[:MOST_QUALITY_NOTES])}{more}."))
    yield Section("Data quality", blocks)


def reproduction(evidence: Evidence) -> Section:
    jury, records = evidence.fleet.jury, evidence.fleet.records
    settings = [
        ["Program", f"RoadJury {__version__}"],
        ["Study", f"{evidence.study.name} ({evidence.study.id})"],
        ["Rule base", jury.rule_base.label],
        ["Profile", f"{jury.profile.name} ({jury.profile.fingerprint})"],
        [
            "Limit for logs without one",
            f"{jury.speed_limit_kmh:g} km/h" if jury.speed_limit_kmh else "not set",
        ],
    ]
    measurings = list(dict.fromkeys(map(_measuring, records)))
    settings += [["Measuring", measurings[0]]] if len(measurings) == 1 else []
    files = {
        (record.path, record.sha256): [
            "; ".join(
                [readable(record.file.name), *_choices(record), *[_measuring(record)] * (len(measurings) > 1)]
            ),
            record.sha256,
        ]
        for record in records
    }
    blocks: list[Block] = [
        Table([Column("Setting", 1, "text"), Column("Value", 2.6, "text")], settings),
        Text("The profile in full", "subheading"),
        Text(json.dumps(json.loads(jury.profile.to_json()), ensure_ascii=False), "code"),
    ]
    if files:
        blocks.append(Text("The logs, as they were when judged", "subheading"))
        blocks.append(
            Table([Column("File", 1, "text"), Column("SHA-256", 1.1, "code")], list(files.values()))
        )
    return Section("To reproduce this report", blocks)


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
