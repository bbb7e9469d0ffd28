"""The panel's tables, from format 1 to format 2."""

from sqlite3 import Connection


def migrate(file: Connection) -> None:
    # Format 1 marked a simulated expert by the name alone.
    file.execute("ALTER TABLE expert ADD COLUMN is_simulated INTEGER")
    file.execute("UPDATE expert SET is_simulated = name GLOB 'Simulated expert *'")
