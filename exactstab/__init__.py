"""Exact verification for stability in learning theory.

Each name is imported on first use, so that a proof never waits for numba nor a class for the prover.
"""

lazy from exactstab.analysis import analyze
lazy from exactstab.census import run_census
lazy from exactstab.classes import HypothesisClass, families
lazy from exactstab.classes.enumeration import all_classes
lazy from exactstab.dimensions import (
    dual_vc_dimension,
    hollow_star_number,
    littlestone_dimension,
    star_number,
    teaching_dimension,
    vc_dimension,
)
lazy from exactstab.errors import ExactstabError, InputError, NotSettled, Rejected
lazy from exactstab.lemmas import Theory, check
lazy from exactstab.prover import best_constant, prove
lazy from exactstab.replicability import (
    check_witness,
    find_hard_distribution,
    find_witness,
    learners,
    list_replicability,
)
lazy from exactstab.results import render, verify
lazy from exactstab.stability import AdaptiveClamp, FiniteModel, GradientDescent, Law, Recursion, bound

__all__ = [
    "AdaptiveClamp",
    "ExactstabError",
    "FiniteModel",
    "GradientDescent",
    "HypothesisClass",
    "InputError",
    "Law",
    "NotSettled",
    "Recursion",
    "Rejected",
    "Theory",
    "all_classes",
    "analyze",
    "best_constant",
    "bound",
    "check",
    "check_witness",
    "dual_vc_dimension",
    "families",
    "find_hard_distribution",
    "find_witness",
    "hollow_star_number",
    "learners",
    "list_replicability",
    "littlestone_dimension",
    "prove",
    "render",
    "run_census",
    "star_number",
    "teaching_dimension",
    "vc_dimension",
    "verify",
]
