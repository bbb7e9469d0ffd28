"""RoadJury judges driving style from trip logs, and infers each driver's workload."""

from pathlib import Path

# A wheel has `engine` and the other packages inside this folder. In a checkout they lie beside it.
if not (Path(__file__).parent / "engine").is_dir():
    __path__.append(str(Path(__file__).parents[1]))
