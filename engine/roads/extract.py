"""Reading the roads of an OpenStreetMap extract, with pyosmium."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, runs
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress
from roadjury.engine.roads.pieces import read_pieces
from roadjury.engine.roads.tags import CLASS_OF_HIGHWAY, directions, limit_kmh

_NODES_SHARE = 0.25
"""The share of the time that the first pass takes."""
_WKB_HEADER_BYTES = 9


class Way(NamedTuple):
    """A road, or the part of one that lies inside the extract. Forward is the order of its points."""

    way_id: int
    road_class: int
    name: str
    forward: bool
    backward: bool
    forward_kmh: float
    backward_kmh: float
    points_deg: Floats
    """Shape (n, 2): longitude and latitude."""


def read_ways(path: Path, progress: Progress) -> Iterator[list[Way]]:
    """The roads for cars, in batches.

    The file is read twice, since Overpass writes ways before their nodes. The nodes' places are kept in a
    temporary file, so that an extract may be larger than the memory.
    """
    import osmium

    places = osmium.NodeLocationsForWays(osmium.index.create_map("sparse_file_array"))
    places.ignore_errors()
    for_cars = osmium.filter.TagFilter(*(("highway", tag) for tag in CLASS_OF_HIGHWAY))
    lines, threads = osmium.geom.WKBFactory(), osmium.io.ThreadPool(2)
    try:
        for piece in read_pieces(path):
            progress(piece.share_read * _NODES_SHARE)
            content = osmium.io.FileBuffer(piece.content, piece.format)
            with osmium.io.Reader(content, osmium.osm.NODE, threads) as reader:
                osmium.apply(reader, places)
        for piece in read_pieces(path):
            progress(_NODES_SHARE + piece.share_read * (1 - _NODES_SHARE))
            content = osmium.io.FileBuffer(piece.content, piece.format)
            roads = osmium.FileProcessor(content, osmium.osm.WAY, threads).with_filter(for_cars)
            yield [way for road in roads.with_filter(places) for way in _parts(road, lines)]
    except (RuntimeError, ValueError, EOFError, OSError, zlib.error, osmium.InvalidLocationError) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(Message("roads.cannot_read", reason=reason), path) from error
        raise InputError(Message("roads.damaged", reason=error), path) from error


def _parts(road: Any, lines: Any) -> list[Way]:
    tags = dict(iter(road.tags))
    if tags.get("area") == "yes" or road.deleted:
        return []
    facts = (
        road.id,
        CLASS_OF_HIGHWAY[tags["highway"]].value,
        tags.get("name") or tags.get("ref", ""),
        *directions(tags),
        limit_kmh(tags, "forward"),
        limit_kmh(tags, "backward"),
    )
    return [Way(*facts, points_deg) for points_deg in _lines_deg(road, lines)]


def _lines_deg(road: Any, lines: Any) -> list[Floats]:
    """The way's line, or its pieces where some of its nodes lie outside the extract."""
    import osmium

    try:
        line = bytes.fromhex(lines.create_linestring(road))
        return [np.frombuffer(line, offset=_WKB_HEADER_BYTES).reshape(-1, 2)]
    except (osmium.InvalidLocationError, RuntimeError):
        places = [(node.lon, node.lat) if node.location.valid() else (np.nan, np.nan) for node in road.nodes]
        points_deg = np.array(places).reshape(-1, 2)
        known = zip(*runs(np.isfinite(points_deg[:, 0])), strict=True)
        return [points_deg[start:stop] for start, stop in known if stop - start > 1]
