"""The panel's tables, from format 1 to format 2."""

from sqlite3 import Connection

import numpy as np

from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.panel.rules_document import RulesDocument


def migrate(file: Connection) -> None:
    # Format 1 marked a simulated expert by the name alone.
    file.execute("ALTER TABLE expert ADD COLUMN is_simulated INTEGER")
    file.execute("UPDATE expert SET is_simulated = name GLOB 'Simulated expert *'")
    # Of a frozen rule base it kept only the values. Its packs had no such table.
    if file.execute("SELECT 1 FROM sqlite_master WHERE name = 'frozen_rule_base'").fetchone():
        file.execute("ALTER TABLE frozen_rule_base ADD COLUMN document TEXT")
        for name, values, origin in file.execute(
            "SELECT name, rule_values, origin FROM frozen_rule_base"
        ).fetchall():
            document = RulesDocument(RuleBase(name, np.frombuffer(values, "<f8")), None, origin)
            file.execute(
                "UPDATE frozen_rule_base SET document = ? WHERE name = ?", (document.to_json(), name)
            )
