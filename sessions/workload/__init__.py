"""A study's workload ratings and models."""
