"""The Workload page: ratings in, a personal model, and how far it can be trusted."""
