"""Outcrop beside codegraph, on one repository in one run: `python -m benchmark`."""


class BenchmarkError(Exception):
    """Something went wrong that would make a figure meaningless."""
