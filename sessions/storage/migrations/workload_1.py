"""The workload tables, from format 1 to format 2."""

from sqlite3 import Connection


def migrate(file: Connection) -> None:
    # Each trip's workload is estimated again.
    file.execute("UPDATE trip SET workload = NULL")
