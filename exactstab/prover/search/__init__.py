"""Proof search: scheduling, iterative deepening and abstraction."""
