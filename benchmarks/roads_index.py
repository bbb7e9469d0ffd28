"""Time and peak memory for indexing a large extract, made by tiling a real one. Give its size in MB."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import SHARED_DATA, process_cost, seconds, show
from roadjury.engine.roads.index import open_map

_SOURCE = SHARED_DATA / "maps" / "north-bayreuth.osm.pbf"
_TILES_PER_ROW = 40
_INDEX = """import sys, pathlib
from roadjury.engine.roads.index import open_map
open_map(*map(pathlib.Path, sys.argv[1:]))"""


def write_tiled(path: Path, size_mb: float) -> None:
    """Copies of the source side by side, each with ids of its own: all nodes first, as in a real extract."""
    import osmium
    import pandas as pd

    def opl_tags(item: osmium.osm.OSMObject) -> str:
        def escaped(text: str) -> str:
            return "".join(letter if letter.isalnum() else f"%{ord(letter):x}%" for letter in text)

        return ",".join(f"{escaped(key)}={escaped(value)}" for key, value in item.tags)

    read = osmium.FileProcessor(_SOURCE, osmium.osm.NODE)
    nodes = pd.DataFrame([(node.id, node.lon, node.lat, opl_tags(node)) for node in read])
    nodes[[1, 2]] -= nodes[[1, 2]].min()  # Each tile gets a square degree of its own.
    read = osmium.FileProcessor(_SOURCE, osmium.osm.WAY)
    ways = [(way.id, opl_tags(way), [node.ref for node in way.nodes]) for way in read]
    node_lines = "".join(
        f"n@{node_id:010} T{tags} x{east:.7f} y{north:.7f}\n" for node_id, east, north, tags in nodes.values
    )
    way_lines = "".join(
        f"w@{way_id:010} T{tags} N{','.join(f'n@{ref:010}' for ref in refs)}\n" for way_id, tags, refs in ways
    )

    def tile(lines: str, number: int) -> osmium.io.FileBuffer:
        row, column = divmod(number, _TILES_PER_ROW)
        lines = (
            lines.replace("@", str(number + 1))
            .replace(" x0.", f" x{11 + column}.")
            .replace(" y0.", f" y{row + 30}.")
        )
        return osmium.io.FileBuffer(lines.encode(), "opl")

    def write(count: int) -> float:
        with osmium.SimpleWriter(path, overwrite=True) as writer:
            for lines in (node_lines, way_lines):
                for number in range(count):
                    with osmium.io.Reader(tile(lines, number)) as reader:
                        osmium.apply(reader, writer)
        return path.stat().st_size / 1e6

    write(int(np.ceil(size_mb / (write(8) / 8))))


def main(size_mb: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        extract, folder = Path(scratch) / "tiled.osm.pbf", Path(scratch) / "indexes"
        write_tiled(extract, size_mb)
        show("Extract", extract.stat().st_size / 1e6, "MB")
        time_s, peak_mib = process_cost([sys.executable, "-c", _INDEX, extract, folder], repeats=1)
        show("Indexing", time_s, "s")
        show("Peak memory, with the mapped file of nodes", peak_mib, "MiB")
        show("Opening it again", seconds(lambda: open_map(extract, folder), 1), "s")
        road_map = open_map(extract, folder)
        show(f"Index of {road_map.summary().ways:,} roads", road_map.index_path.stat().st_size / 1e6, "MB")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 500)
