"""A card's drive as a simulated trip log in the plain layout."""

from pathlib import Path

import numpy as np
import pandas as pd

from roadjury.engine.cards.deck import Card
from roadjury.engine.cards.shapes import TICK_COUNT
from roadjury.engine.fuzzy.rules import RULES
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.simulate.drives import PLAIN_COLUMNS
from roadjury.engine.trips.trip import Role
from roadjury.sessions.export.table_files import write_table

_HEADER = b"time_s,x_m,y_m,speed_kmh,heading_deg"
_MOST_BYTES = 100 * TICK_COUNT


def log_name(rule: int) -> str:
    """For example 'very_fast-small-large-small.csv': velocity, acceleration, deceleration, lateral jerk."""
    return f"{'-'.join(RULES[rule])}.csv"


def write_log(card: Card, path: Path) -> None:
    signals = card.drive.signals()
    if card.drive.limit_kmh:
        signals[Role.SPEED_LIMIT] = np.full(TICK_COUNT, card.drive.limit_kmh / KMH_PER_MS)
    columns = {PLAIN_COLUMNS[role][0]: values * PLAIN_COLUMNS[role][1] for role, values in signals.items()}
    write_table(path, pd.DataFrame({"time_s": card.drive.time_s, **columns}).round(4))


def is_card_log(path: Path) -> bool:
    """Whether a file that has a card's name also has the header and length that `write_log` gives it."""
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        return False
    lines = path.read_bytes().splitlines()
    return len(lines) == 1 + TICK_COUNT and lines[0].startswith(_HEADER)
