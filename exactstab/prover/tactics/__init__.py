"""Tactics for the sign of a polynomial. Each offers moves, with their costs, that the samples allow."""
