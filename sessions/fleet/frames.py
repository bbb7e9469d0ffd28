"""A query's rows as a DataFrame."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from roadjury.sessions.storage.database import Database

if TYPE_CHECKING:
    import pandas as pd


def query_frame(database: Database, query: str, types: Mapping[str, Any]) -> "pd.DataFrame":
    """`types` names the query's columns in their order. An empty result has the same types."""
    import pandas as pd

    rows = database.query(query)
    return pd.DataFrame(
        {
            name: pd.Series([row[at] for row in rows], dtype=kind)
            for at, (name, kind) in enumerate(types.items())
        }
    )
