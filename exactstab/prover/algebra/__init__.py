"""Polynomials, the normal form of terms, and contexts of hypotheses."""
