"""What a way's OpenStreetMap tags say to a car: its class, its directions and its speed limits.

This follows the wiki's pages Key:maxspeed, Key:maxspeed:type and Conditional restrictions. Where several
limits may hold (by lane, by time, by weather) the highest is taken, as a log cannot tell which applied.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from math import inf, isnan, nan

from roadjury import resources
from roadjury.engine.roads.classes import RoadClass

Tags = Mapping[str, str]

CLASS_OF_HIGHWAY = {road_class.tag: road_class for road_class in RoadClass if road_class}
HIGHEST_LIMIT_KMH = 200.0
"""No public road posts more, so a larger number is a typing error."""
LOWEST_LIMIT_KMH = 3.0
KMH_PER_MPH = 1.609344
_KMH_PER_UNIT = {"": 1.0, "km/h": 1.0, "kmh": 1.0, "kph": 1.0, "mph": KMH_PER_MPH, "knots": 1.852}
_MPH_COUNTRIES = ("GB", "US")
_NUMBER = re.compile(r"(\d+(?:\.\d+)?) *([a-z/]*)")
_ZONE_CODE = re.compile(r"([a-z]{2}(?:-[a-z]+)?):(.+)")
_NUMBERED_ZONE = re.compile(r"(?:zone:?)?(\d+)")
_CONDITIONAL_VALUE = re.compile(r"(?:^|;)([^;@]+)@")
_ZONE_KEYS = ("zone:maxspeed", "maxspeed:type", "source:maxspeed", "zone:traffic")


def directions(tags: Tags) -> tuple[bool, bool]:
    """Whether cars may drive along the way, and against it."""
    implied = tags.get("highway") == "motorway" or tags.get("junction") in ("roundabout", "circular")
    oneway = tags.get("oneway", "yes" if implied else "no")
    return oneway not in ("-1", "reverse"), oneway not in ("yes", "true", "1")


def limit_kmh(tags: Tags, direction: str) -> float:
    """The limit for cars going "forward" or "backward": infinite for `none`, and NaN where it is unknown."""
    keys = (f"maxspeed:motorcar:{direction}", "maxspeed:motorcar", f"maxspeed:{direction}", "maxspeed")
    posted = next((tags[key] for key in keys if key in tags), None)
    usual_kmh = _implied_kmh(tags) if posted is None else _highest(posted.split(";"))
    if lanes := tags.get(f"maxspeed:lanes:{direction}", tags.get("maxspeed:lanes")):
        # A lane that is left blank keeps the road's own limit.
        lanes_kmh = [parse_speed_kmh(lane) if lane.strip() else usual_kmh for lane in lanes.split("|")]
        usual_kmh = usual_kmh if any(map(isnan, lanes_kmh)) else max(lanes_kmh)
    conditional = tags.get(f"maxspeed:{direction}:conditional", tags.get("maxspeed:conditional"))
    if conditional and not isnan(usual_kmh):
        at_times_kmh = map(parse_speed_kmh, _CONDITIONAL_VALUE.findall(conditional))
        return max([usual_kmh, *(kmh for kmh in at_times_kmh if not isnan(kmh))])
    return usual_kmh


@lru_cache(maxsize=4096)
def parse_speed_kmh(value: str) -> float:
    """One `maxspeed` value. `signals`, `walk` and whatever else names no number give NaN."""
    value = value.strip().lower()
    if value == "none":
        return inf
    if number := _NUMBER.fullmatch(value):
        kmh = float(number[1]) * _KMH_PER_UNIT.get(number[2], nan)
        return kmh if LOWEST_LIMIT_KMH <= kmh <= HIGHEST_LIMIT_KMH else nan
    if code := _ZONE_CODE.fullmatch(value):
        country = code[1].upper().replace("UK", "GB")
        if zone := _NUMBERED_ZONE.fullmatch(code[2]):
            return parse_speed_kmh(zone[1] + ("mph" if country[:2] in _MPH_COUNTRIES else ""))
        return parse_speed_kmh(_zone_limits().get(country, {}).get(code[2], ""))
    return nan


def _highest(values: list[str]) -> float:
    speeds_kmh = [parse_speed_kmh(value) for value in values if value.strip()]
    return nan if any(map(isnan, speeds_kmh)) else max(speeds_kmh, default=nan)


def _implied_kmh(tags: Tags) -> float:
    """The limit of a way that has no `maxspeed` but names its legal zone."""
    codes = (tags[key] for key in _ZONE_KEYS if ":" in tags.get(key, ""))
    return next((kmh for kmh in map(parse_speed_kmh, codes) if not isnan(kmh)), nan)


@cache
def _zone_limits() -> dict[str, dict[str, str]]:
    return tomllib.loads((resources.FOLDER / "roads" / "zone_limits.toml").read_text(encoding="utf-8"))
