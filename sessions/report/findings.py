"""The fleet report's opening: who needs attention and why, what the fleet did, and how far to trust it."""

from collections.abc import Iterator

import numpy as np

from roadjury.engine.panel.alpha import describe_alpha
from roadjury.engine.style.rank import AGGRESSIVE_FROM, CALM_BELOW
from roadjury.engine.text import counted, plural
from roadjury.resources.colours import STYLE_COLOURS
from roadjury.sessions.casework.reviews import REASONS, Decision
from roadjury.sessions.panel.store import LIVE, PUBLISHED
from roadjury.sessions.report import phrases
from roadjury.sessions.report.blocks import (
    Block,
    Column,
    Figures,
    Finding,
    Section,
    Table,
    Text,
    display_name,
    shown,
)
from roadjury.sessions.report.charts import rank_chart, trend_chart
from roadjury.sessions.report.fleet_data import FleetData
from roadjury.sessions.report.wording import distance_text, ranked_against, share_text

MOST_FINDINGS, MOST_ATTENTION_ROWS, MOST_RANKS = 6, 24, 20
MOST_WEEKS, MOST_MONTHS = 30, 36


def attention(data: FleetData) -> Section:
    total, noun = data.fleet.total, data.noun
    if not total.trips:
        headline = "No trips are selected." if len(data.study.trips) else "The study has no trips yet."
        detail = " ".join([*_omissions(data), "This report covers the rules alone."])
        return Section("Who needs attention", [Finding(headline, detail)])
    needing = data.fleet.attention
    figures = [
        (f"{len(needing):,} of {total.drivers:,}", f"{noun}s need attention"),
        (distance_text(total.distance_km), f"in {counted(total.trips, 'trip')}"),
        (
            f"{total.episodes:,}",
            plural(total.episodes, "episode")
            + f", besides {total.dismissed:,} dismissed" * bool(total.dismissed),
        ),
        (shown(total.episodes_per_100km, ",.1f"), "episodes per 100 km"),
    ]
    blocks: list[Block] = [Figures(figures)]
    if not total.scored_share:
        blocks.append(
            Finding("No driving could be judged.", "“Data quality” gives the reason for each trip.")
        )
    elif needing.empty:
        unranked = int(data.drivers.percentile.isna().sum())
        caveat = f" There is not enough driving to rank {counted(unranked, noun)}." * bool(unranked)
        detail = (
            f"No {noun} ranks as aggressive, has far more episodes than the "
            "rest, or is often over a known limit."
        )
        blocks.append(Finding("Nobody stands out.", f"{detail} No severe episode waits for review.{caveat}"))
    rows = [
        [
            display_name(str(row.Index)),
            f"{counted(row.trips, 'trip')}, {distance_text(row.distance_km)}",
            " ".join(each.public for each in row.reasons),
        ]
        for row in needing.head(MOST_FINDINGS + MOST_ATTENTION_ROWS).itertuples()
    ]
    blocks += [
        Finding(f"{name}  ·  {driving}", why, STYLE_COLOURS[-1])
        for name, driving, why in rows[:MOST_FINDINGS]
    ]
    if rest := rows[MOST_FINDINGS:]:
        blocks.append(
            Table([Column(noun.capitalize(), 1, "text"), Column("Driving"), Column("Why", 3, "text")], rest)
        )
    if more := len(needing) - len(rows):
        blocks.append(Text(f"The Fleet page lists {more:,} more.", "note"))
    return Section("Who needs attention", [*blocks, *_ranks(data)])


def overview(data: FleetData) -> Iterator[Section]:
    if data.fleet.total.scored_share:
        title = Text("Episodes by kind", "subheading")
        yield Section("The fleet", [title, phrases.kinds_table(data.fleet), *_trend(data), *_reviews(data)])


def trust(data: FleetData) -> Section:
    findings = [_coverage(data), _speeding(data)] if data.fleet.total.scored_share else []
    thresholds = data.fleet.jury.profile.thresholds
    how_to_read = (
        f"An episode is braking from {thresholds.braking_ms2:g} m/s², acceleration from "
        f"{thresholds.acceleration_ms2:g} m/s², cornering or swerving "
        f"from {thresholds.cornering_ms2:g} m/s², "
        f"{thresholds.speeding_kmh:g} km/h or more over the limit for "
        f"{thresholds.speeding_s:g} s, or a stretch "
        "that the panel's rules call aggressive. Its severity is its peak in multiples of the threshold; for "
        "speeding, the braking distance in multiples of that at the limit. "
        "Figures in brackets are 90% intervals. "
        "A log shows what the vehicle did, not why: one hard stop may have prevented a crash."
    )
    return Section("How far to trust this", [*findings, _rules(data), Text(how_to_read, "note")])


def _ranks(data: FleetData) -> Iterator[Block]:
    ranked, noun = data.drivers[data.drivers.percentile.notna()], data.noun
    if ranked.empty:
        return
    rows = [
        (display_name(str(row.Index)), (row.percentile_low, row.percentile, row.percentile_high))
        for row in ranked.head(MOST_RANKS).itertuples()
    ]
    which = f" These are the highest {len(rows)} of {len(ranked):,}." * (len(rows) < len(ranked))
    unranked = len(data.drivers) - len(ranked)
    too_little = f" There is not enough driving to rank {counted(unranked, noun)}." * bool(unranked)
    yield Text(f"Style by {noun}", "subheading")
    yield Text(
        f"The percentile ranks driving against {ranked_against(data.fleet.jury.profile)}: calm below "
        f"{CALM_BELOW:.0f}, aggressive from {AGGRESSIVE_FROM:.0f}. The line "
        f"is its 90% interval.{which}{too_little}",
        "note",
    )
    yield rank_chart(f"Percentiles by {noun}", rows)


def _trend(data: FleetData) -> Iterator[Block]:
    periods = data.fleet.by("week")
    if len(periods) > 1:
        if (periods.index[-1] - periods.index[0]).days > 7 * MOST_WEEKS:
            periods = data.fleet.by("month").tail(MOST_MONTHS)
        yield Text(f"By {periods.index.name}", "subheading")
        yield trend_chart(periods)


def _reviews(data: FleetData) -> Iterator[Block]:
    episodes, total = data.fleet.episodes, data.fleet.total
    if episodes.empty:
        return
    yield Text("Reviews", "subheading")
    yield Text(
        f"Of {counted(len(episodes), 'episode')} found, {total.episodes - total.unreviewed:,} confirmed, "
        f"{total.dismissed:,} dismissed and {total.unreviewed:,} not reviewed; {episodes.coached.sum():,} "
        "discussed with the driver. Dismissed episodes count in no figure of this report."
    )
    if total.dismissed:
        # A reason in the reviewer's own words may name a person or a place.
        reasons = episodes.reason[episodes.decision == Decision.DISMISSED]
        counts = reasons.where(reasons.isin(REASONS), "Another reason").value_counts()
        rows = [[str(reason), f"{count:,}"] for reason, count in counts.items()]
        yield Table([Column("Why they were dismissed", 4, "text"), Column("Episodes")], rows)


def _omissions(data: FleetData) -> list[str]:
    return [omission.public for omission in data.fleet.omissions]


def _coverage(data: FleetData) -> Finding:
    total, details = data.fleet.total, _omissions(data)
    if unscored := int((data.fleet.trips.scored_share == 0).sum()):
        details.append(f"{counted(unscored, 'trip')} could not be judged at all.")
    if missing := len(data.names_not_loaded):
        details.append(f"The report leaves out {counted(missing, 'file')} that could not be loaded.")
    if repeated := sum(copy.id in data.fleet.trips.index for copy in data.study.trips.copies()):
        details.append(f"Some logs are identical, so the totals count {counted(repeated, 'trip')} too many.")
    headline = f"{share_text(total.scored_share)} of the time in motion could be judged."
    return Finding(headline, " ".join(details) or "Every trip counts.")


def _speeding(data: FleetData) -> Finding:
    total = data.fleet.total
    if not total.limit_known_s:
        return Finding(
            "Speeding was not judged.",
            "No speed limit is known. A map, or a limit in the study, would give one.",
        )
    elsewhere = " Elsewhere the limit is unknown, and speeding was not judged." * (
        total.limit_known_share < 1
    )
    return Finding(
        f"Speeding was judged for {share_text(total.limit_known_share)} of the driving time.",
        f"The speed was over the limit for {share_text(total.over_limit_share)} of that time.{elsewhere}",
    )


def _rules(data: FleetData) -> Finding:
    rule_base, evidence = data.fleet.jury.rule_base, data.rules.evidence
    unrated = int(np.isnan(rule_base.values).sum())
    details = [note.public for note in data.fleet.jury.notes]
    details += [f"{counted(unrated, 'rule')} still unrated: driving that needs them is not judged."] * bool(
        unrated
    )
    if data.rule_base_key == PUBLISHED:
        headline, detail = (
            "The rules are those of a published panel.",
            "Eight experts rated them for Gomes and Wolf (2023).",
        )
    elif evidence is None:
        headline, detail = (
            f"The rules are the frozen set “{display_name(rule_base.name)}”.",
            "Later ratings do not change them.",
        )
    else:
        count, alpha = sum(bool(expert.rated) for expert in evidence.agreement.experts), evidence.alpha
        experts = counted(count, "simulated expert" if evidence.simulated_experts >= count else "expert")
        rules = (
            "The rules"
            if data.rule_base_key == LIVE
            else f"The frozen rules “{display_name(rule_base.name)}”"
        )
        if np.isnan(alpha.value):
            headline, detail = (
                f"{rules} come from {experts}.",
                "Agreement between experts cannot be measured yet.",
            )
        else:
            headline = f"{rules} come from {experts}, in {describe_alpha(alpha.value)}."
            detail = f"Their agreement is {alpha.text()}, where 1 is perfect and 0 is chance."
        details += [statement.public for statement in evidence.exclusion_statements()][:1]
    return Finding(headline, " ".join([detail, *details]))
