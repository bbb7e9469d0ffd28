"""The first page: what a safety manager needs to know, and how far to trust it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from roadjury.engine.kinematics.windows import Status
from roadjury.engine.panel.alpha import describe_alpha
from roadjury.engine.text import clock, counted
from roadjury.sessions.panel.store import LIVE, PUBLISHED
from roadjury.sessions.report.blocks import Block, Figures, Finding, Section, Text, shown
from roadjury.sessions.report.charts import count_bars, share_bars
from roadjury.sessions.report.evidence import LEAST_WINDOWS, Evidence, harshest_window
from roadjury.sessions.trips.copies import copies

CAUSE_NAMES = {
    "speed": "Speed",
    "acceleration": "Hard acceleration",
    "braking": "Hard braking",
    "swerving": "Swerving",
}
_HOW_TO_READ = (
    "Each trip is cut into short windows. Rules rated by driving experts give every window a score from 0 "
    "to 1: calm up to 0.3, moderate up to 0.7, aggressive above. An episode is a run of aggressive windows. "
    "A log shows what the vehicle did, not why: one hard stop may have prevented a crash."
)


def findings(evidence: Evidence) -> Section:
    whole = evidence.fleet.whole
    summary = whole.summary
    blocks: list[Block] = []
    if whole.trips:
        pairs = [
            (
                f"{whole.distance_km:,.{0 if whole.distance_km >= 100 else 1}f} km",
                f"in {counted(whole.trips, 'trip')}",
            ),
            (shown(summary.shares[-1], ".1%"), "of driving was aggressive"),
            (f"{summary.episodes:,}", "aggressive episodes"),
            (shown(summary.episodes_per_100km(whole.distance_km), ",.1f"), "episodes per 100 km"),
        ]
        blocks.append(Figures(pairs))
    if summary.scored:
        blocks.append(share_bars("Shares of the three styles", [(whole.name, summary.shares)]))
        blocks += [*_who(evidence), *_what(evidence), *_workload(evidence), _data(evidence)]
    elif whole.trips:
        blocks.append(
            Finding("No driving could be judged.", "“Data quality” gives the reason for each trip.")
        )
    else:
        blocks.append(Finding("The study has no trips yet.", "This report covers its rules alone."))
    blocks.append(_rules(evidence))
    if evidence.episodes:
        title = "Episodes by their main cause"
        blocks += [Text(title, "subheading"), count_bars(title, _causes(evidence))]
    return Section("Findings", [*blocks, Text("How to read this", "subheading"), Text(_HOW_TO_READ, "note")])


def _causes(evidence: Evidence) -> list[tuple[str, int]]:
    """Episodes by their main cause, the commonest first."""
    return Counter(CAUSE_NAMES[episode.cause] for _, episode in evidence.episodes).most_common()


def _who(evidence: Evidence) -> Iterator[Finding]:
    first, whole = evidence.drivers[0], evidence.fleet.whole.summary
    if not first.summary.aggressive or whole.scored == first.summary.scored:
        return
    others = (whole.aggressive - first.summary.aggressive) / (whole.scored - first.summary.scored)
    if first.summary.scored < LEAST_WINDOWS:
        caveat = " That is too little driving to be sure."
    elif any(each.summary.shares[-1] > first.summary.shares[-1] for each in evidence.drivers):
        caveat = " Those with very little driving are not ranked."
    else:
        caveat = ""
    noun = "driver" if evidence.has_named_drivers else "trip"
    yield Finding(
        f"The {noun} “{first.name}” has the largest share of aggressive driving.",
        f"It was {first.summary.shares[-1]:.1%} of the time judged, in "
        f"{counted(first.summary.episodes, 'episode')} over {first.distance_km:,.1f} km. For all the others "
        f"together it was {others:.1%}.{caveat}",
    )


def _what(evidence: Evidence) -> Iterator[Finding]:
    if not evidence.episodes:
        yield Finding(
            "No aggressive driving was found.", "Every window that could be judged was calm or moderate."
        )
        return
    ranked = _causes(evidence)
    count = ranked[0][1]
    tied = [name for name, number in ranked if number == count]
    yield Finding(
        f"The commonest cause of aggressive episodes: {' and '.join(tied).lower()}.",
        f"{'Each' if len(tied) > 1 else 'It'} is the main cause in {count:,} of {len(evidence.episodes):,}.",
    )
    index, episode = evidence.episodes[0]
    trip = evidence.fleet.trips[index].trip
    speed_kmh = trip.windows.features[harshest_window(evidence.fleet.trips[index].verdicts, episode), 0]
    driver = f" ({trip.driver})" * (trip.driver != trip.name)
    yield Finding(
        f"The worst episode lasted {episode.end_s - episode.start_s:.0f} s.",
        f"{CAUSE_NAMES[episode.cause]} at {speed_kmh:.0f} km/h. It began {clock(episode.start_s)} into "
        f"{trip.name}{driver}.",
    )


def _workload(evidence: Evidence) -> Iterator[Finding]:
    if models := evidence.workload_models.values():
        useful = sum(bool(model.scores and model.beats_baseline(model.scores[0])) for model in models)
        yield Finding(
            f"Workload could be inferred for {useful:,} of {counted(len(models), 'rated driver')}.",
            "A driver's model counts only if, on driving that it had not seen, it did better than always "
            "guessing their commonest level.",
        )


def _data(evidence: Evidence) -> Finding:
    summary, trips = evidence.fleet.whole.summary, evidence.fleet.trips
    details = [
        f"{summary.uncertain / summary.scored:.0%} of the verdicts lie near the border between two styles."
    ]
    estimated = sum(
        np.count_nonzero(trip.verdicts.reference_is_estimate & (trip.verdicts.status == Status.MOVING))
        for trip in trips
    )
    if estimated:
        details.append(
            f"For {estimated / summary.scored:.0%}, the speed limit was unknown and had to be estimated."
        )
    if unscored := sum(not trip.summary.scored for trip in trips):
        details.append(f"{counted(unscored, 'trip')} could not be judged at all.")
    if missing := len(evidence.names_not_loaded):
        details.append(f"The report leaves out {counted(missing, 'file')} that could not be loaded.")
    if repeated := len(copies(evidence.fleet.records)):
        details.append(f"Some logs are identical, so the totals count {counted(repeated, 'trip')} too many.")
    return Finding(f"{summary.scored_share:.1%} of the time in motion could be judged.", " ".join(details))


def _rules(evidence: Evidence) -> Finding:
    rule_base, agreement = evidence.fleet.jury.rule_base, evidence.agreement
    unrated = int(np.isnan(rule_base.values).sum())
    gaps = f" {counted(unrated, 'rule')} still unrated: driving that needs them is not judged." * bool(
        unrated
    )
    if evidence.rule_base_key == PUBLISHED:
        return Finding(
            "The rules are those of a published panel.", "Eight experts rated them for Gomes and Wolf (2023)."
        )
    if evidence.rule_base_key != LIVE or not agreement:
        return Finding(
            f"The rules are the frozen set “{rule_base.name}”.", f"Later ratings do not change them.{gaps}"
        )
    noun = "simulated expert" if evidence.panel_is_simulated else "expert"
    experts = counted(sum(bool(expert.rated) for expert in agreement.experts), noun)
    if np.isnan(agreement.alpha):
        return Finding(
            f"The rules come from {experts}.", f"Agreement between experts cannot be measured yet.{gaps}"
        )
    return Finding(
        f"The rules come from {experts}, in {describe_alpha(agreement.alpha)}.",
        f"Their agreement is {agreement.alpha:.2f}, where 1 is perfect and 0 is chance.{gaps}",
    )
