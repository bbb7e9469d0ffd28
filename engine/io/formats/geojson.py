"""GeoJSON (RFC 7946) as records: points with their properties, and lines that list their times."""

from typing import Any

Record = dict[str, Any]

_TIME_LISTS = ("coordTimes", "times", "timestamps", "time", "datetimes")
"""The standard has no times. These are the properties in which converters put a line's."""


def features_of(document: Any) -> list[Record]:
    """The document's features; none if it is no GeoJSON."""
    if isinstance(document, dict):
        document = document.get("features", [document])
    if not isinstance(document, list):
        return []
    return [
        each
        for each in document
        if isinstance(each, dict) and isinstance(each.get("geometry"), dict) and "properties" in each
    ]


def feature_records(features: list[Record]) -> tuple[list[Record], int]:
    """A record for each point, and how many features were passed over. Timed lines come before points."""
    lines = [line for line in map(_line, features) if line]
    if lines:
        numbers = [{"track id": number} if len(lines) > 1 else {} for number in range(1, len(lines) + 1)]
        records = [point | number for line, number in zip(lines, numbers, strict=True) for point in line]
        return records, len(features) - len(lines)
    records = [
        {"geometry": feature["geometry"], **_properties(feature)}
        for feature in features
        if feature["geometry"].get("type") == "Point"
    ]
    return records, len(features) - len(records)


def _properties(feature: Record) -> Record:
    return feature["properties"] if isinstance(feature["properties"], dict) else {}


def _line(feature: Record) -> list[Record]:
    """The points of a LineString or MultiLineString, with each property that has a value for each."""
    kind, properties = feature["geometry"].get("type"), _properties(feature)
    if kind not in ("LineString", "MultiLineString"):
        return []

    def joined(values: Any) -> list[Any]:
        if not isinstance(values, list):
            return []
        in_parts = kind == "MultiLineString" and all(isinstance(part, list) for part in values)
        return [value for part in values for value in part] if in_parts else values

    places = joined(feature["geometry"].get("coordinates"))
    nested = properties.get("coordinateProperties")
    lists = {
        name: joined(values)
        for name, values in (properties | (nested if isinstance(nested, dict) else {})).items()
    }
    columns = {
        "time" if name in _TIME_LISTS else name: values
        for name, values in lists.items()
        if len(values) == len(places)
    }
    if "time" not in columns:
        return []
    columns["geometry"] = [{"type": "Point", "coordinates": place} for place in places]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
