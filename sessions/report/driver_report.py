"""One driver's report: two pages in plain words, to be handed over.

It holds no free text but the driver's own name. The names of trips and of the study, notes and reasons stay
out, since any of them may name somebody else.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from roadjury.engine.casework.coaching import Outcome
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.text import counted
from roadjury.resources.colours import STYLE_COLOURS
from roadjury.sessions.casework.driver_case import DriverCase
from roadjury.sessions.casework.reviews import Decision
from roadjury.sessions.fleet.verdict_rows import episode_of
from roadjury.sessions.report import phrases, wording
from roadjury.sessions.report.blocks import (
    Block,
    Figures,
    Finding,
    Report,
    Section,
    Text,
    display_name,
    shown,
)
from roadjury.sessions.report.charts import rank_scale, trend_chart, writing_lines
from roadjury.sessions.report.fleet_data import judged_trip
from roadjury.sessions.report.trace_charts import episode_chart
from roadjury.sessions.study import Study

MOST_PRAISES, MOST_MOMENTS, MOST_WEEKS = 3, 3, 26
_LEAST_PRAISED_KM = 5.0
_FEW_CLEAN_JOURNEYS = 0.25
"""A share of journeys without an episode that would be faint praise."""
_KEEPS_THE_LIMIT = 0.05
"""The share of the time over the limit, up to which a driver is said to keep to it."""
_QUESTIONS = {
    "speed": "Did you know the limit here? Was there pressure of time?",
    "acceleration": "What called for pulling away so quickly?",
    "braking": "What happened just before? Would a longer gap have given you more time?",
    "swerving": "Was this a bend, or were you avoiding something? Would a lower speed have helped?",
}


def driver_report(study: Study, case: DriverCase, *, with_places: bool = False) -> Report:
    """`with_places` adds the street and coordinates of each moment."""
    first_page = [*_verdict(case), *_went_well(case), *_by_kind(case), *_trend(case)]
    second_page = [
        *_moments(study, case, with_places),
        Text("What we agreed", "subheading"),
        writing_lines(3),
        *_basis(study, case),
    ]
    sections = [Section("Your driving", first_page), Section("Moments to discuss", second_page)]
    return Report(display_name(case.name), phrases.subtitle(case.fleet), sections, page_per_section=True)


def _verdict(case: DriverCase) -> Iterator[Block]:
    own = case.figures
    if np.isnan(own.percentile):
        is_sparse = wording.is_too_sparse_to_rank(own.driving_s, own.ranked_s)
        why = "The logs hold too few samples." if is_sparse else "That takes more time on the road."
        yield Finding("There is not enough driving to judge your style.", why)
    else:
        rank = own.percentile_low, own.percentile, own.percentile_high
        low, middle, high = map(wording.whole_percentile, rank)
        doubt = f" Allowing for chance, that figure lies between {low} and {high}." * (low < high)
        against = wording.ranked_against(case.fleet.jury.profile)
        yield Finding(
            f"Your style was {own.style}.",
            f"Out of 100 trips of {against}, about {middle} are calmer than yours.{doubt}",
        )
        yield rank_scale(rank)
    speeding = wording.share_text(own.over_limit_share) if own.limit_known_s else "–"
    known = ", where it is known" * (own.limit_known_share < 1)
    yield Figures(
        [
            (wording.distance_text(own.distance_km), f"in {counted(own.trips, 'trip')}"),
            (f"{own.episodes:,}", "episodes: moments of hard driving or speeding"),
            (shown(own.episodes_per_100km, ",.1f"), "episodes per 100 km"),
            (
                speeding,
                f"of the time over the limit{known}" if own.limit_known_s else "speeding was not judged",
            ),
        ]
    )


def _went_well(case: DriverCase) -> Iterator[Block]:
    if praises := list(islice(_praises(case), MOST_PRAISES)):
        yield Text("What went well", "subheading")
        yield from (Text(f"•  {praise}") for praise in praises)


def _praises(case: DriverCase) -> Iterator[str]:
    """True statements, the most telling first. A kind of episode that the logs could not show earns none."""
    own, rates, journeys = case.figures, case.rates, case.fleet.sums
    if case.coachings and case.coachings[-1].change.outcome == Outcome.BETTER:
        yield "You have had clearly fewer episodes since your coaching."
    if rates.km["speed"] >= _LEAST_PRAISED_KM and own.over_limit_share <= _KEEPS_THE_LIMIT:
        kept = wording.share_text(1 - own.over_limit_share)
        yield f"You kept to the limit for {kept} of the time in which it is known."
    for cause in CAUSES[1:]:
        if rates.km[cause] >= _LEAST_PRAISED_KM and not rates.episodes[cause]:
            yield f"No {wording.kind_title(cause).lower()} in {wording.distance_text(rates.km[cause])}."
    seen = journeys[journeys.manoeuvres_seen_km > 0]
    if (clean := int((seen.episodes == 0).sum())) > len(seen) * _FEW_CLEAN_JOURNEYS:
        yield f"{clean:,} of your {counted(len(seen), 'journey')} had no episode at all."
    if own.scored_share and own.aggressive_share < 0.5:
        yield f"{wording.share_text(1 - own.aggressive_share)} of your time on the road was calm or moderate."


def _by_kind(case: DriverCase) -> Iterator[Block]:
    if case.figures.trips:
        yield Text("Episodes by kind", "subheading")
        yield phrases.kinds_table(case.fleet)


def _trend(case: DriverCase) -> Iterator[Block]:
    yield Text("Week by week", "subheading")
    if len(case.weeks) > 1:
        weeks = case.weeks[case.weeks.index > case.weeks.index[-1] - pd.Timedelta(weeks=MOST_WEEKS)]
        yield trend_chart(weeks, [each.day for each in case.coaching_dates])
    else:
        yield Text("A trend needs dated trips from at least two weeks.", "note")
    for coaching in case.coachings[-1:]:
        yield Text(f"You were coached on {wording.day_text(coaching.day)}. {coaching.sentence.public}")


def _moments(study: Study, case: DriverCase, with_places: bool) -> Iterator[Block]:
    counting = case.fleet.episodes[case.fleet.episodes.decision != Decision.DISMISSED]
    waiting = counting[~counting.coached]
    if waiting.empty:
        yield Text("Every episode has been discussed already." if len(counting) else "No episode was found.")
        return
    # The worst of each kind comes before the second of any.
    in_turn = waiting.groupby("cause").cumcount().argsort(kind="stable")
    chosen = waiting.iloc[in_turn[:MOST_MOMENTS]].sort_index()
    which = (
        f"Of {counted(len(waiting), 'episode')} not yet discussed, these are "
        "the most severe, taking each kind in turn. "
    )
    yield Text(
        which
        * (len(chosen) < len(waiting))
        + "A log shows what the vehicle did, not why, and a hard stop may have "
        "been exactly right. Your own account comes first."
    )
    thresholds = case.fleet.jury.profile.thresholds
    for row in chosen.itertuples():
        episode, place = episode_of(row), phrases.episode_place(study, row) if with_places else ""
        trip = f"Trip {case.fleet.trips.index.get_loc(row.trip_id) + 1}, " * pd.isna(row.start)
        sentences = [
            ", ".join(filter(None, (trip + phrases.episode_time(row), place))),
            wording.episode_grounds(episode, thresholds),
            wording.limit_text(episode.speed_limit_kmh, episode.limit_source).capitalize(),
            "Confirmed in a review" if row.decision else "Not yet reviewed",
        ]
        yield Finding(wording.episode_headline(episode), f"{'. '.join(sentences)}.", STYLE_COLOURS[-1])
        yield episode_chart(judged_trip(study, row.trip_id).verdicts, episode)
        yield Text(_QUESTIONS[episode.cause])


def _basis(study: Study, case: DriverCase) -> Iterator[Block]:
    own, jury = case.figures, case.fleet.jury
    thresholds, unjudged = jury.profile.thresholds, case.fleet.undated + len(case.fleet.lost)
    sentences = [
        f"Braking counts as hard from {thresholds.braking_ms2:g} m/s², which is losing "
        f"{thresholds.braking_ms2 * KMH_PER_MS:.0f} km/h in a second; "
        f"acceleration from {thresholds.acceleration_ms2:g} m/s², "
        f"and cornering from {thresholds.cornering_ms2:g} m/s², which for a "
        "swerve counts from one side to the other. "
        f"Speeding is {thresholds.speeding_kmh:g} km/h or more over "
        f"the limit for {thresholds.speeding_s:g} s.",
        "Your style comes from the rules of a panel (version "
        f"{jury.rule_base.fingerprint}), applied to all your driving.",
        "Figures in brackets and the lines in the charts are 90% intervals.",
        f"Dismissed in review, and counted nowhere: {counted(own.dismissed, 'episode')}.",
        *[f"Left out: {counted(unjudged, 'trip')} without a date or without measurements."] * bool(unjudged),
        *([f"Speed limits and streets: {study.roads.map.credit}."] if study.roads.map else []),
    ]
    yield Text("How this was worked out", "subheading")
    yield Text(" ".join(sentences), "note")
