"""The table of tactics. A trace names each by its function."""

from collections.abc import Callable

from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.tactics import cases, change_of_variables, combinations, monotone, univariate
from exactstab.prover.tactics.bernstein import apply_bernstein
from exactstab.prover.tactics.differences import substitute_differences
from exactstab.prover.tactics.division import divide_by_facts
from exactstab.prover.tactics.enclosure import apply_enclosure
from exactstab.prover.tactics.factors import split_factors
from exactstab.prover.tactics.goals import SignGoal, Tactic
from exactstab.prover.tactics.immediate import prove_termwise
from exactstab.prover.tactics.inversion import invert_function
from exactstab.prover.tactics.monomials import compare_monomials
from exactstab.prover.tactics.tangents import apply_tangents

TERMINAL_TACTICS: tuple[Callable[[SignGoal], SignFact | None], ...] = (
    prove_termwise,
    combinations.combine_linearly,
    apply_bernstein,
)
"""They prove a goal with no budget, or not at all, and go first."""

EQUIVALENCES: tuple[Tactic, ...] = (split_factors, cases.split_branches, change_of_variables.abstract_floors)
"""Their subgoals are equivalent to the goal. If one applies at no cost, the others get a penalty."""

STAGES: list[tuple[float, tuple[Tactic, ...]]] = [
    (
        0.25,
        (
            univariate.drop_unused_variables,
            change_of_variables.rescale_variables,
            invert_function,
            apply_enclosure,
            cases.split_hypothesis_branches,
        ),
    ),
    (0.3, (combinations.combine_products, compare_monomials, substitute_differences)),
    (0.3, (monotone.reduce_to_bound, divide_by_facts, cases.apply_contraposition)),
    (
        0.5,
        (
            monotone.reduce_to_stationary_point,
            univariate.split_interval,
            change_of_variables.change_variable,
            cases.use_integrality,
        ),
    ),
    (1.5, (apply_tangents, cases.split_at_sign_change)),
]
"""A minimum cost, and the tactics that are asked for moves once all moves below that cost have failed."""
