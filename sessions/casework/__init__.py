"""Reviews of episodes, coaching dates, and what the page and report of a driver show."""
