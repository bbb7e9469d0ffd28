"""Episodes, ranks and dates in the words that the window and the reports share."""

import math
from datetime import date, datetime

from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.messages import Message
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.style.episodes import Episode, FoundBy
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.rank import ENOUGH_S
from roadjury.engine.style.thresholds import Thresholds

_SPEED = "speed"


def episode_title(episode: Episode) -> str:
    """What kind of episode it is. Only one that passed a threshold is called hard, or speeding."""
    if episode.found_by == FoundBy.RULES:
        return str(Message(f"style.kind_{episode.cause}")).capitalize()
    return kind_title(episode.cause)


def kind_title(cause: str) -> str:
    return str(Message(f"style.hard_{cause}"))


def episode_peak(episode: Episode) -> str:
    """The peak with its bare unit. `episode_setting` has the words that may follow the unit."""
    return f"{episode.peak:.{0 if episode.cause == _SPEED else 1}f} {episode.peak_unit.split()[0]}"


def episode_setting(episode: Episode) -> str:
    """The speed of a manoeuvre; for speeding, the limit and how long it lasted."""
    if episode.cause != _SPEED:
        _, *manner = episode.peak_unit.split()
        return " ".join(
            [*manner, "from" if episode.cause == "braking" else "at", f"{episode.speed_kmh:.0f} km/h"]
        )
    limit = f"limit {episode.speed_limit_kmh:.0f}, " if math.isfinite(episode.speed_limit_kmh) else ""
    return f"{limit}for {duration_text(episode.end_s - episode.start_s)}"


def episode_headline(episode: Episode) -> str:
    return f"{episode_title(episode)}: {episode_peak(episode)}, {episode_setting(episode)}"


def episode_grounds(episode: Episode, thresholds: Thresholds) -> str:
    """Why it is an episode: a threshold, the panel's rules, or both."""
    if episode.cause == _SPEED:
        passed = Message("report.passed_speeding", kmh=thresholds.speeding_kmh)
    else:
        passed = Message("report.passed_peak", ms2=threshold_ms2(episode.cause, thresholds))
    return str(Message(f"report.grounds_{episode.found_by}", passed=passed))


def threshold_ms2(cause: str, thresholds: Thresholds) -> float:
    return getattr(thresholds, f"{'cornering' if cause == 'swerving' else cause}_ms2")


def limit_text(limit_kmh: float, source: LimitSource) -> str:
    """A limit with where it comes from, or that there is none to judge speeding by."""
    if math.isnan(limit_kmh):
        return str(Message("report.limit_unknown"))
    code = "report.limit" if math.isfinite(limit_kmh) else "report.no_limit"
    return str(Message(code, limit_kmh=limit_kmh, source=limit_source_text(source)))


def road_sentences(limit_kmh: float, source: LimitSource, road_class: RoadClass) -> str:
    """The limit with its source, and the class of road where a map gives one."""
    road = f" Road: {road_class.tag.replace('_', ' ')}." * bool(road_class)
    return f"{limit_text(limit_kmh, source).capitalize()}.{road}"


def limit_source_text(source: LimitSource) -> str:
    return str(Message(f"report.source_{source.name.lower()}"))


def percentile_text(low: float, middle: float, high: float) -> str:
    """Such as "62 (41 to 80)", or a dash without a rank."""
    if math.isnan(middle):
        return "–"
    low, middle, high = map(whole_percentile, (low, middle, high))
    return f"{middle}" if low == high else f"{middle} ({low} to {high})"


def whole_percentile(percentile: float) -> int:
    """Rounded down, so that 89.6 does not read as 90, where another style begins; and never 100."""
    return min(math.floor(percentile), 99)


def is_too_sparse_to_rank(driving_s: float, ranked_s: float) -> bool:
    """Whether a missing rank is the log's fault, so that driving further would not help."""
    return driving_s > 2 * max(ENOUGH_S, ranked_s)


def ranked_against(profile: Profile) -> str:
    return str(Message("report.against_fleet" if profile.fleet else "report.against_everyday"))


def duration_text(seconds: float) -> str:
    """Such as "45 s", "12 min" or "3.5 h"."""
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def distance_text(distance_km: float) -> str:
    return f"{distance_km:,.{0 if distance_km >= 100 else 1}f} km"


def share_text(share: float) -> str:
    """A whole percentage that never rounds to none or to all."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def day_text(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def moment_text(moment: datetime) -> str:
    """By the log's own clock, with its zone where it has one."""
    zone = f" {moment.tzname()}" if moment.tzinfo else ""
    return f"{moment:%a} {day_text(moment)}, {moment:%H:%M}{zone}"


def short_moment_text(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %H:%M}"
