"""The steps of a scripted proof: chains of inequalities, facts along the way, cases and induction."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Self

from exactstab.errors import InputError
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic.scripts import UnprovedObligation
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Op, is_integer, list_subterms, make_term, variable
from exactstab.lemmas.call_sites import get_call_sites
from exactstab.lemmas.citations import Reasons, instantiate_citations
from exactstab.lemmas.names import Namespace
from exactstab.lemmas.obligations import UnprovedObligationError, find_applications, is_scalar
from exactstab.lemmas.proof_builder import Chain, ProofBuilder
from exactstab.lemmas.statements import Citation, Lemma, Outcome
from exactstab.prover.builder.facts import save_statement
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.scheduler import decide_statement, search_briefly
from exactstab.prover.tactics.elimination import COMPARISONS
from exactstab.syntax import FormulaReader, Formulas


class Proof(Lemma):
    """A lemma with a method for each kind of proof step.

    Each step is an obligation for the prover. The first that fails is reported with its line, and the lemma's
    status is then "unknown". `by` takes a statement, a statement at values, or a list of them.
    """

    def __init__(
        self, title: str, name: str, names: Namespace, statement: Statement, note: str, time_limit: float
    ) -> None:
        super().__init__(title, name, "lemma", names, statement, "", note)
        self._time_limit = time_limit
        self._builder: ProofBuilder | None = None
        self._chain: Chain | None = None
        self._induction_variable: str | None = None
        self._obstacle: UnprovedObligation | None = None

    def __enter__(self) -> Self:
        if self._builder or self._outcome:
            raise InputError(f"{self.name} is checked already. Write `with theory.lemma(...) as proof:`, with no `by`.")
        self._deadline = Deadline(self._time_limit)
        self._builder = ProofBuilder(self, self._deadline)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self._conclude_proof()
        else:
            self.check_decision(Decision("unknown"))
        self._builder = None

    def finish_proof(self) -> None:
        """If no `with` block was entered, run the prover. Each calling thread works on a copy.

        :meta private:
        """
        if self._builder is None and self._outcome is None:
            with copy(self) as draft:
                pass
            self._set_outcome(draft.get_outcome())

    def get_outcome(self) -> Outcome:
        self.finish_proof()
        return super().get_outcome()

    # Steps

    def let(self, name: str, value: object) -> None:
        """Abbreviate a term for the rest of this proof."""
        if FormulaReader().parse_name(name.partition("(")[0]) in self.statement.variables:
            raise InputError(f"{name} is a variable of {self.name}. Give the abbreviation another name.")
        self.namespace.define_abbreviation(name, value, self.statement.variables)
        stated = list_subterms(self.statement.formulas)
        if "(" not in name and self.namespace.create_reader().parse_term(name) in stated:
            self.namespace.expanded_in_reports.add(
                FormulaReader().parse_name(name)
            )  # the statement is printed as it was made

    def choose(self, name: str, value: object = None, *, such_that: Formulas = (), by: Reasons = ()) -> None:
        """Name the term `value` and prove `such_that` about it.

        Later steps see only the name, those facts, and whether it is an integer, which simplifies their
        obligations. Omit `value` if `name` is already an abbreviation.
        """
        if value is not None:
            self.let(name, value)
        term = self.namespace.create_reader().parse_term(name)
        if not term.args or find_applications([term]):
            raise InputError(f"choose() is for a formula in numbers. Abbreviate {name} with let().")
        self.have(such_that, by)
        self._run_step(ProofBuilder.hide_term, term, FormulaReader().parse_name(name))

    def use(self, *reasons: Lemma | Citation) -> None:
        """Add the conclusions of earlier statements. Their hypotheses, at the given values, become obligations."""
        for cited in instantiate_citations(self, reasons):
            self._run_step(ProofBuilder.use_citation, cited)

    def have(self, claim: Formulas, by: Reasons = ()) -> None:
        """Establish a fact for the steps that follow."""
        for formula in self.parse_formulas(claim):
            self._run_step(ProofBuilder.prove_fact, formula, instantiate_citations(self, by, formula))

    def start(self, term: object) -> None:
        """Begin a chain. Without this, it begins at the claim's side. An earlier chain becomes a fact."""
        first = self.parse_term(term)
        self._run_step(ProofBuilder.end_chain)
        self._chain = Chain(first, first)

    def le(self, term: object, by: Reasons = ()) -> None:
        """Extend the chain: its last term is at most `term`."""
        self._extend_chain(Op.LE, 1, term, by)

    def lt(self, term: object, by: Reasons = ()) -> None:
        """Extend the chain: its last term is less than `term`."""
        self._extend_chain(Op.LT, 1, term, by)

    def ge(self, term: object, by: Reasons = ()) -> None:
        """Extend the chain: its last term is at least `term`."""
        self._extend_chain(Op.LE, -1, term, by)

    def gt(self, term: object, by: Reasons = ()) -> None:
        """Extend the chain: its last term is greater than `term`."""
        self._extend_chain(Op.LT, -1, term, by)

    def eq(self, term: object, by: Reasons = ()) -> None:
        """Extend the chain: its last term is equal to `term`."""
        self._extend_chain(Op.EQ, 0, term, by)

    @contextmanager
    def case(self, condition: Formulas) -> Iterator[None]:
        """Prove the lemma where a condition holds. After the block, the condition is known to fail."""
        outside = self._chain
        self._run_step(ProofBuilder.open_case, self.parse_formulas(condition))
        yield
        self._run_step(ProofBuilder.close_case)
        self._chain = outside

    def induction(self, values: Mapping[str, object] | None = None, /, **keyword_values: object) -> Citation:
        """This lemma at other values, to cite. The first integer variable named must get smaller."""
        values = self.at(values, **keyword_values).values
        named = (FormulaReader().parse_name(key) for key in values)
        integers = (name for name in named if is_integer(variable(name)) in self.statement.hypotheses)
        name = self._induction_variable = self._induction_variable or next(integers, None)
        if name is None:
            raise InputError(
                "Induction needs an integer variable that gets smaller, as in induction(n='n - 1'). "
                "List it in the theory's `integers`."
            )
        if len(self.statement.conclusions) > 1:
            raise InputError(f"Induction needs a single claim, and {self.name} has several. Split it.")
        return Citation(self, values, name)

    def _extend_chain(self, relation: Op, direction: int, term: object, by: Reasons) -> None:
        last, chain = self.parse_term(term), self._chain or self._start_chain_at_claim(direction)
        if direction * chain.direction < 0:
            raise InputError("This chain both rises and falls, so it shows nothing. Begin a new one with start().")
        formula = make_term(relation, *(chain.last, last)[:: direction or 1])
        self._chain = Chain(chain.first, last, direction or chain.direction)
        self._run_step(ProofBuilder.add_link, self._chain, formula, instantiate_citations(self, by, formula))

    def _start_chain_at_claim(self, direction: int) -> Chain:
        claim = self.statement.conclusions[0]
        if claim.op not in COMPARISONS:
            raise InputError("The claim has no side for a chain to begin at. Call start() first.")
        first = claim.args[direction < 0 and claim.op != Op.EQ]
        return Chain(first, first)

    # Checking them

    @property
    def _active_builder(self) -> ProofBuilder:
        if self._builder is None:
            raise InputError(f"This step is outside the `with` block of {self.name}. Indent it.")
        return self._builder

    def _run_step[*Parts](self, step: Callable[[ProofBuilder, *Parts], object], *arguments: *Parts) -> None:
        """Call `step` on the builder, unless an earlier step has failed."""
        builder = self._active_builder
        if not self._obstacle:
            with self._record_obstacle(get_call_sites()[0].line):
                step(builder, *arguments)

    @contextmanager
    def _record_obstacle(self, line: int) -> Iterator[None]:
        try:
            yield
        except UnprovedObligationError as failure:
            self.timed_out |= failure.decision.interrupted_by == "timeout"
            judgement, saved = failure.decision.check_in_kernel(failure.statement), save_statement(failure.statement)
            self._obstacle = self._obstacle or UnprovedObligation(
                line=line, obligation=saved, status=judgement.status, proof=judgement.proof
            )

    def _conclude_proof(self) -> None:
        statement, builder = self.statement, self._active_builder
        if is_scalar(statement) and builder.is_empty and not self._obstacle:
            return self.check_decision(decide_statement(statement, self._deadline))
        decision = unknown = Decision("unknown")
        with self._record_obstacle(self.line):
            if vacuous := builder.check_vacuity():
                return self.check_decision(vacuous, outline=[])
            decision = unknown if self._obstacle else builder.prove_conclusion()
        if not self.has_valid_citations:
            decision = unknown  # its steps were checked all the same, to show any fault of its own
        if self._obstacle and is_scalar(statement):
            refutation = search_briefly(statement)
            decision = unknown if refutation.point is None else refutation
        claims = [fact for fact in decision.facts if fact.conclusion in statement.conclusions]
        return self.check_decision(decision, outline=[*builder.outline, *claims], obstacle=self._obstacle)
