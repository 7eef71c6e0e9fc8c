"""The context of a proof search, connected to the normal form and the tactics."""

from math import inf

from exactstab.kernel.deadline import Deadline
from exactstab.prover.algebra import comparisons, hypotheses, normal
from exactstab.prover.algebra.context import Context, Search
from exactstab.prover.search.best_first import apply_tactics
from exactstab.prover.search.steps import StepCounter


class ProofContext(Context):
    _normalize_term = normal.normalize_term
    _add_hypothesis = hypotheses.add_hypothesis
    _prove_formula = comparisons.prove_formula
    _apply_tactics = apply_tactics


def create_search(deadline: Deadline, step_limit: float = inf) -> Search:
    return Search(StepCounter(deadline, step_limit), ProofContext)
