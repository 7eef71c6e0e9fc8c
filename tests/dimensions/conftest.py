import numba
import pytest

from exactstab.dimensions import parallel_search


@pytest.fixture
def force_parallel_search(monkeypatch):
    """Skip the sequential phase, so that every search uses symmetries and three threads."""
    monkeypatch.setattr(parallel_search, "_MAX_SEQUENTIAL_BUDGET", -1)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
