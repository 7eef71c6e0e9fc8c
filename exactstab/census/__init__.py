"""The numbers of every class on a few points. Each part is loaded on first use."""

lazy from exactstab.census.result import Census
lazy from exactstab.census.running import run_census

__all__ = ["Census", "run_census"]
