"""Replacing terms that the scalar tactics cannot read with variables, and restoring them in the proof."""

from collections.abc import Callable, Iterable
from itertools import takewhile

from exactstab.kernel.logic.terms import Term, eq, list_subterms, substitute_variables
from exactstab.prover.algebra.terms import replace_subterms
from exactstab.prover.builder.facts import Fact, instantiate_fact, prove_congruence, rewrite_fact


class Abstraction:
    def __init__(self) -> None:
        self.variables: dict[Term, Term] = {}
        """For each replaced term, its variable."""
        self.meanings: dict[str, Term] = {}
        """For each variable, the first term that it replaces."""
        self._equations: list[Fact] = []  # from each other term to that first one

    def add_term(self, term: Term, replacement: Term) -> None:
        self.variables[term], self.meanings[replacement.label] = replacement, term

    def merge_term(self, term: Term, prove_equation: Callable[[Term], Fact | None]) -> bool:
        """Give `term` the variable of an earlier application whose arguments are provably equal, if any."""
        for other in self.meanings.values():
            if (term.op, term.label, len(term.args)) == (other.op, other.label, len(other.args)):
                equations = [eq(a, b) for a, b in zip(term.args, other.args, strict=True) if a is not b]
                proofs = list(takewhile(bool, map(prove_equation, equations)))
                if len(proofs) == len(equations):
                    self._equations.append(prove_congruence(term, other, *filter(None, proofs)))
                    self.variables[term] = self.variables[other]
                    return True
        return False

    def abstract_term(self, root: Term) -> Term:
        return replace_subterms(root, self.variables)

    def restore_fact(self, fact: Fact, conclusion: Term, lemmas: Iterable[Fact]) -> Fact:
        """`conclusion`, from a `fact` about the variables. The `lemmas` discharge its hypotheses."""
        used = [
            self._rewrite_merged(lemma, substitute_variables(abstract, self.meanings), lemma.conclusion)
            for lemma in lemmas
            if (abstract := self.abstract_term(lemma.conclusion)) in fact.hypotheses
        ]
        return self._rewrite_merged(instantiate_fact(fact, self.meanings, used), conclusion, conclusion)

    def _rewrite_merged(self, fact: Fact, after: Term, original: Term) -> Fact:
        present = set(list_subterms([original]) if self._equations else ())
        return rewrite_fact(fact, after, *(e for e in self._equations if e.conclusion.args[0] in present))
