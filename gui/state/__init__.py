"""What the pages share: the open study, its signals and the running jobs."""
