"""Writing made-up roads as an OpenStreetMap file, for the demo, the self-test and tests."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from roadjury.engine.roads.plane import Plane

Road = tuple[Sequence[complex], Mapping[str, str]]
"""Its points, east + i north in metres, and its tags."""


def write_osm(path: Path, roads: Iterable[Road], plane: Plane) -> None:
    """Roads that share a point meet there. Ways are numbered from 1, in order."""
    root = ElementTree.Element("osm", version="0.6", generator="RoadJury simulation")
    node_ids: dict[complex, str] = {}
    ways = []
    for way_id, (points_m, tags) in enumerate(roads, start=1):
        ways.append(way := ElementTree.Element("way", id=str(way_id)))
        for point_m in np.round(np.array(points_m, complex), 2).tolist():
            ElementTree.SubElement(way, "nd", ref=node_ids.setdefault(point_m, str(len(node_ids) + 1)))
        way.extend([ElementTree.Element("tag", k=key, v=value) for key, value in tags.items()])
    for node_id, (east, north) in zip(node_ids.values(), plane.degrees(np.array([*node_ids])), strict=True):
        ElementTree.SubElement(root, "node", id=node_id, lat=f"{north:.7f}", lon=f"{east:.7f}")
    root.extend(ways)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)
