"""Tracks in XML: GPX, Garmin TCX, KML's gx:Track and SUMO's floating car data."""

import re
from xml.parsers import expat

import pandas as pd

from roadjury.engine.errors import InputError
from roadjury.engine.io.frames import FrameTable
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, check_count, check_size
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener, read_all
from roadjury.engine.messages import Message

_MAX_DEPTH = 100
_POINTS = {"trkpt", "Trackpoint"}
_TRACKS = {"trk", "Activity", "Course", "Placemark"}
"""Each is a trip of its own. The segments or laps within one are not."""
# Elements within a point, whatever their namespace, and the column that each fills.
_ELEMENTS = {
    **{name: name for name in ("time", "speed", "course", "hdop", "sat", "fix", "ele", "hr")},
    "Time": "time",
    "Speed": "speed",
    "LatitudeDegrees": "lat",
    "LongitudeDegrees": "lon",
    "bearing": "course",
}
_SUMO_ATTRIBUTES = {
    "id": "vehicle id",
    "x": "x",
    "y": "y",
    "speed": "speed",
    "angle": "heading",
    "type": "type",
}
_SUMO_DEGREES = re.compile(r'<fcd-output\.geo value="(true|1|on|yes)"', re.IGNORECASE)
_UNITS = {"speed": "m/s", "course": "deg", "heading": "deg", "x": "m", "y": "m", "lat": "deg", "lon": "deg"}
_TRACK = "track id"


def read_xml(source: str, opener: Opener, size_bytes: int, encoding: str) -> list[Table]:
    """One table of every track's points. A file that was never closed is read as far as it goes."""
    check_size(source, size_bytes, MAX_DOCUMENT_BYTES)
    reader = _Reader(source)
    is_cut_off = reader.read(read_all(opener, encoding))
    points = pd.DataFrame(reader.points, dtype="str")
    if points.empty:
        raise InputError(Message("tables.xml_without_track"), source)
    if "time" not in points:
        raise InputError(Message("tables.track_without_times"), source)
    if _TRACK in points and points[_TRACK].nunique() == 1:
        del points[_TRACK]
    if reader.is_in_degrees:
        points = points.rename(columns={"x": "lon", "y": "lat"})
    table = FrameTable(source, "track", points, _UNITS)
    table.notes = (Message("tables.cut_off"),) * is_cut_off
    return [table]


class _Reader:
    """Streams through the document and keeps only the points, so that no tree is built."""

    def __init__(self, source: str) -> None:
        self.points: list[dict[str, str]] = []
        self.is_in_degrees = False
        self._source = source
        self._point: dict[str, str] | None = None
        self._text: list[str] = []
        self._depth = self._track = self._track_start = 0
        self._step_time = ""
        self._whens: list[str] = []
        self._coords: list[str] = []

    def read(self, text: str) -> bool:
        """Collects the points, and says whether the document was cut off.

        A logger that restarts may append another document, whether or not it closed the first.
        """
        is_cut_off = False
        for document in re.split(r"<\?xml\s[^>]*>", text):
            if not document.strip():
                continue
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
            parser.CharacterDataHandler, parser.CommentHandler = self._text.append, self._comment
            parser.EntityDeclHandler = self._refuse_entity
            self._depth, self._point = 0, None
            try:
                parser.Parse(document, False)
            except expat.ExpatError as error:
                if self._depth or not self.points:  # What follows the closed document does no harm.
                    raise InputError(
                        Message("tables.damaged", kind="XML", reason=error), self._source
                    ) from error
            is_cut_off |= self._depth > 0
            self._end_kml_track()
        return is_cut_off

    def _refuse_entity(self, *_: object) -> None:
        raise InputError(Message("tables.xml_entities"), self._source)

    def _comment(self, text: str) -> None:
        """SUMO writes the options of its run into a comment."""
        self.is_in_degrees |= _SUMO_DEGREES.search(text) is not None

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
        elif name in _TRACKS and len(self.points) > self._track_start:
            self._track, self._track_start = self._track + 1, len(self.points)
        elif name == "timestep":
            self._step_time = attributes.get("time", "")
        elif name in ("vehicle", "person") and self._step_time:
            point = {column: attributes[key] for key, column in _SUMO_ATTRIBUTES.items() if key in attributes}
            if name == "person":
                point |= {"type": name, "vehicle id": f"person {attributes.get('id')}"}
            self.points.append({"time": self._step_time, **point})
        elif name == "Track":
            self._whens.clear()

    def _end(self, tag: str) -> None:
        self._depth -= 1
        name = tag.rpartition(":")[2]
        if self._point is not None:
            if name in _ELEMENTS:
                self._point[_ELEMENTS[name]] = "".join(self._text).strip()
            elif name in _POINTS:
                self._add(self._point)
                self._point = None
        elif name in ("when", "coord"):
            (self._whens if name == "when" else self._coords).append("".join(self._text).strip())
        elif name == "Track":
            self._end_kml_track()

    def _end_kml_track(self) -> None:
        for when, place in zip(self._whens, self._coords, strict=False):
            self._add(dict(zip(("time", "lon", "lat"), (when, *place.split()), strict=False)))
        self._whens.clear()
        self._coords.clear()

    def _add(self, point: dict[str, str]) -> None:
        point[_TRACK] = str(self._track + 1)
        self.points.append(point)
