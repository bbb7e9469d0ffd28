"""Opens a log as tables, where choosing among its parts needs the columns' roles."""
