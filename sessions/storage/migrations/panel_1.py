"""The panel's tables, from format 1 to format 2."""

import json
from sqlite3 import Connection

import numpy as np

from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.panel.rules_document import RulesDocument
from roadjury.engine.style.profile import Profile


def migrate(file: Connection) -> None:
    # Format 1 marked a simulated expert by the name alone.
    file.execute("ALTER TABLE expert ADD COLUMN is_simulated INTEGER")
    file.execute("UPDATE expert SET is_simulated = name GLOB 'Simulated expert *'")
    # It did not note which profile the cards had shown. Its own is the best that is known.
    if file.execute("SELECT 1 FROM judgement").fetchone():
        (stored,) = file.execute("SELECT value FROM setting WHERE key = 'profile'").fetchone()
        labels = json.dumps([Profile.from_json(json.loads(stored)).label])
        file.execute("INSERT INTO setting VALUES ('rated_under', ?)", (labels,))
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
