"""RoadJury judges driving style from trip logs, and infers each driver's workload.

    result = roadjury.analyse("logs/")
    result.trips, result.episodes, result.windows  # pandas DataFrames

The manual's page "Python" has more examples.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

# A wheel has `engine` and the other packages inside this folder. In a checkout they lie beside it.
if not (Path(__file__).parent / "engine").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

if TYPE_CHECKING:
    from roadjury.api.analysis import Analysis, analyse
    from roadjury.api.panel import Consensus, consensus
    from roadjury.api.reading import RefusalWarning
    from roadjury.api.reports import panel_report, report
    from roadjury.api.workload import Workload, workload
    from roadjury.engine.errors import InputError
    from roadjury.resources import __version__
    from roadjury.sessions.casework.driver_case import driver_case
    from roadjury.sessions.fleet.selection import Selection
    from roadjury.sessions.study import Study

__all__ = [
    "Analysis",
    "Consensus",
    "InputError",
    "RefusalWarning",
    "Selection",
    "Study",
    "Workload",
    "__version__",
    "analyse",
    "consensus",
    "driver_case",
    "panel_report",
    "report",
    "workload",
]

_MODULES = {
    "Analysis": "api.analysis",
    "analyse": "api.analysis",
    "Consensus": "api.panel",
    "consensus": "api.panel",
    "Workload": "api.workload",
    "workload": "api.workload",
    "Selection": "sessions.fleet.selection",
    "driver_case": "sessions.casework.driver_case",
    "report": "api.reports",
    "panel_report": "api.reports",
    "RefusalWarning": "api.reading",
    "InputError": "engine.errors",
    "__version__": "resources",
    "Study": "sessions.study",
}


def __getattr__(name: str) -> Any:
    """Imports each name on its first use, so that the window does not wait for pandas."""
    if name not in _MODULES:
        raise AttributeError(f"module 'roadjury' has no attribute '{name}'")
    return getattr(import_module(f"roadjury.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
