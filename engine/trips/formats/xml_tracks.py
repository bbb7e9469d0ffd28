"""Tracks in XML: GPX, Garmin TCX, KML's gx:Track and SUMO's floating car data."""

from collections import defaultdict
from xml.parsers import expat

from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import to_texts
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, check_count, check_size
from roadjury.engine.io.memory import Field, MemoryTable
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener

_MAX_DEPTH = 100
_POINTS = {"trkpt", "Trackpoint"}
# Elements within a point, whatever their namespace, and the column that each fills.
_ELEMENTS = {
    **{name: name for name in ("time", "speed", "course", "hdop", "sat", "fix")},
    "Time": "time",
    "Speed": "speed",
    "LatitudeDegrees": "lat",
    "LongitudeDegrees": "lon",
    "bearing": "course",
}
_SUMO_ATTRIBUTES = {"id": "vehicle id", "x": "x", "y": "y", "speed": "speed", "angle": "heading"}
_UNITS = {"speed": "m/s", "course": "deg", "heading": "deg", "x": "m", "y": "m", "lat": "deg", "lon": "deg"}


def read_xml(source: str, opener: Opener, size_bytes: int) -> list[Table]:
    check_size(source, size_bytes, MAX_DOCUMENT_BYTES)
    reader = _Reader(source)
    cut_off = 0
    try:
        with opener() as stream:
            reader.parser.ParseFile(stream)
    except (expat.ExpatError, LookupError, ValueError) as error:
        # A logger that loses power leaves its file unclosed; the points before that are good.
        at_end = isinstance(error, expat.ExpatError) and reader.parser.ErrorByteIndex >= size_bytes - 200
        if not at_end or not reader.points:
            raise InputError(f"{source}: the XML is damaged ({error}).") from error
        cut_off = 1
    points = reader.points
    names = list(dict.fromkeys(name for point in points for name in point))
    if not points:
        raise InputError(f"{source}: the XML holds no recorded track (GPX, TCX, KML or SUMO) with times.")
    if "time" not in names:
        raise InputError(f"{source}: the track's points have no times, so its speed is unknown.")
    fields = [
        Field(name, _UNITS.get(name, ""), to_texts([point.get(name, "") for point in points]))
        for name in names
    ]
    return [MemoryTable(source, "track", fields, cut_off)]


class _Reader:
    """Streams through the document and keeps only the points, so that no tree is built."""

    def __init__(self, source: str) -> None:
        self.points: list[dict[str, str]] = []
        self._source = source
        self._point: dict[str, str] | None = None
        self._text: list[str] = []
        self._depth = 0
        self._step_time = ""
        self._kml: dict[str, list[str]] = defaultdict(list)
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.EntityDeclHandler = self._refuse_entity

    def _refuse_entity(self, *_: object) -> None:
        raise InputError(f"{self._source}: the XML declares entities, which no log needs. It was not read.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            check_count(self._source, self._depth, _MAX_DEPTH, "levels of nesting")
        self._text.clear()
        if self._point is not None:
            return
        name = tag.rpartition(":")[2]
        if name in _POINTS:
            self._point = {key: attributes[key] for key in ("lat", "lon") if key in attributes}
        elif name == "timestep":
            self._step_time = attributes.get("time", "")
        elif name == "vehicle" and self._step_time:
            point = {column: attributes.get(key, "") for key, column in _SUMO_ATTRIBUTES.items()}
            self.points.append({"time": self._step_time, **point})
        elif name == "Track":
            self._kml.clear()

    def _end(self, tag: str) -> None:
        self._depth -= 1
        name = tag.rpartition(":")[2]
        if self._point is not None:
            if name in _ELEMENTS:
                self._point[_ELEMENTS[name]] = "".join(self._text).strip()
            elif name in _POINTS:
                self.points.append(self._point)
                self._point = None
        elif name in ("when", "coord"):
            self._kml[name].append("".join(self._text).strip())
        elif name == "Track":
            for when, place in zip(self._kml["when"], self._kml["coord"], strict=False):
                self.points.append(dict(zip(("time", "lon", "lat"), (when, *place.split()), strict=False)))
            self._kml.clear()
