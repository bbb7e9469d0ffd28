"""Files on disk: the SQLite file of a study or a pack, its schema, migrations and backups."""
