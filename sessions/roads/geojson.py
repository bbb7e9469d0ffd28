"""Episodes as GeoJSON (RFC 7946), for QGIS and the like."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from roadjury.sessions.storage.files import write_text

if TYPE_CHECKING:
    import pandas as pd


def write_geojson(path: Path, episodes: "pd.DataFrame", credit: str = "") -> None:
    """A point for each row's `longitude` and `latitude`, with the other columns as its properties.

    An episode with no known place has no geometry. `credit` is that of the map, if there is one.
    """
    features = []
    for properties in json.loads(episodes.to_json(orient="records")):
        place = [properties.pop("longitude"), properties.pop("latitude")]
        geometry = None if None in place else {"type": "Point", "coordinates": place}
        features.append({"type": "Feature", "geometry": geometry, "properties": properties})
    collection = {
        "type": "FeatureCollection",
        **({"attribution": credit} if credit else {}),
        "features": features,
    }
    write_text(path, json.dumps(collection, ensure_ascii=False))
