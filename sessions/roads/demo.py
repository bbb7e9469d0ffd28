"""The demo's simulated map, with simulated rounds on it and a zone round the depot."""

from pathlib import Path

from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.roads.simulated_town import DEPOT_ZONE_DEG, simulate_rounds, write_town
from roadjury.engine.roads.user_limits import Zone
from roadjury.sessions.storage.files import replacing
from roadjury.sessions.study import Study

_DEPOT_KMH = 20.0
_FIX_EVERY_S = 0.2


def add_simulated_town(study: Study, folder: Path, progress: Progress = ignore_progress) -> list[int]:
    """Writes the map and the logs into `folder`, and adds them to the study. Returns the new trips' ids."""
    with replacing(town := folder / "Simulated town.osm") as draft:
        write_town(draft)
    study.roads.use_map(town, credit="Simulated map")
    study.roads.set_limit(Zone(_DEPOT_KMH, "Simulated depot", tuple(map(tuple, DEPOT_ZONE_DEG))))
    assert study.roads.road_map
    rounds, trip_ids = list(simulate_rounds(study.roads.road_map)), []
    for done, (name, driver, drive) in enumerate(rounds):
        progress(done / len(rounds))
        with replacing(log := folder / f"Simulated {name}.csv") as draft:
            drive.write_csv(draft, drive.track(step_s=_FIX_EVERY_S))
        study.trips.add(log)
        added = [record.id for record in study.trips.records_of(log)]
        study.trips.update(added, driver=f"Simulated driver {driver}")
        trip_ids += added
    return trip_ids
