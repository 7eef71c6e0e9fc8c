"""A statement, and its proof or counterexample, as prose with formulas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.notation import match_negation
from exactstab.kernel.logic.statements import Judgement, Statement
from exactstab.kernel.logic.terms import (
    FALSE,
    Op,
    Term,
    le,
    list_subterms,
    make_term,
    negation,
    substitute_variables,
    variable,
)
from exactstab.report.formatting import group_consecutive
from exactstab.report.latex.formulas import SIGNS, Typesetter
from exactstab.report.latex.markup import escape_latex, render_template
from exactstab.report.outline import OutlineEntry, build_outline, get_substitution
from exactstab.report.statements import (
    describe_contradiction,
    evaluate_sides,
    find_failing_term,
    format_quantifiers,
    group_chains,
    is_number,
    join_with_and,
    list_name_notes,
    split_statement,
)
from exactstab.report.trivial_conditions import drop_trivial_conditions

_MAX_PROOF_LINES = 60
_MAX_NAMED = 60  # nodes in the inequalities that a reason names
_AXIOMS = {"exp_increasing": r"the monotonicity of $\exp$", "power_increasing": "the monotonicity of powers"}


@dataclass(frozen=True)
class _ProofLine:
    formula: str
    reason: str
    heading: str = ""
    continues: bool = False


class StatementWriter:
    """Typesets one statement. `cited` gives the name of an earlier one, as LaTeX."""

    def __init__(
        self,
        statement: Statement,
        abbreviations: Mapping[str, Term] | None = None,
        cited: Callable[[int], str] = str,
        scripted: bool = False,
    ) -> None:
        self._statement, self._get_cited_name, self._scripted = statement, cited, scripted
        self._typesetter = Typesetter([*statement.formulas], abbreviations)

    def write_math(self, term: Term) -> str:
        return f"${self._typesetter.write_conjunct(term)}$"

    def _write_assignments(self, values: Mapping[str, Term], sign: str = "=") -> str:
        return join_with_and(
            [
                f"${self._typesetter.write_name(name)} {sign} {self._typesetter(value)}$"
                for name, value in values.items()
            ]
        )

    def _write_conditions(self, formulas: list[Term]) -> str:
        return join_with_and([f"${self._write_chain(run)}$" for run in group_chains(formulas)])

    def _write_chain(self, run: list[Term]) -> str:
        """Unlike a line of a proof, it is never abridged."""
        if len(run) == 1 or any(map(self._typesetter.is_abridged, run)):
            return r",\ ".join(map(self._typesetter.write_conjunct, run))
        return "".join(self._write_links(run))

    def _write_links(self, run: list[Term]) -> list[str]:
        """Each but the first begins at its sign."""
        if len(run) == 1:
            return [r"\text{there is a contradiction}" if run[0] is FALSE else self._typesetter(run[0])]
        links = _orient_chain(run)
        starts = [self._typesetter(links[0][0]), *["{}"] * len(links[1:])]
        return [
            f"{start} {SIGNS[sign]} {self._typesetter(end)}"
            for start, (_, sign, end) in zip(starts, links, strict=True)
        ]

    def _write_substitution(self, values: Mapping[str, Term], claims: Sequence[Term] = ()) -> str:
        """A substitution, without the variables that the line shows: the arguments of the unknown functions claimed."""
        shown = {arg.label for term in list_subterms(claims) if term.op == Op.APPLY for arg in term.args}
        changes = {
            name: value
            for name, value in values.items()
            if name not in shown and self._typesetter.get_abbreviation(value) != name
        }
        return self._write_assignments(changes, ":=")

    def _write_definitions(self) -> str:
        return join_with_and([f"${equation}$" for equation in self._typesetter.write_definitions()])

    def write_statement(self, free_variable: str = "", *, with_functions: bool = False) -> str:
        statement = self._statement
        parts = split_statement(statement, free_variable)
        return render_template(
            "statement",
            scope=format_quantifiers(parts, lambda name: f"${self._typesetter.write_name(name)}$"),
            hypotheses=self._write_conditions(parts.hypotheses),
            conclusions=list(map(self._write_chain, group_chains(statement.conclusions))),
            restrictions=join_with_and(
                list(map(self.write_math, drop_trivial_conditions(parts.restrictions, parts.hypotheses)))
            ),
            where=self._write_definitions(),
        ) + "".join(
            f"\\noindent{{\\small Here {escape_latex(note)}.}}\n"
            for note in list_name_notes(statement, with_functions=with_functions)
        )

    def write_outcome(self, judgement: Judgement, subject: str = "The claim", *, with_formula: bool = False) -> str:
        """The proof, the counterexample, or what was left open."""
        if judgement.status in ("proved", "vacuous"):
            return self._write_proof(judgement)
        if judgement.status == "unknown":
            left = judgement.proof.left_open and judgement.proof.left_open.read_statement()
            goals = left.conclusions if left and left.conclusions != judgement.statement.conclusions else ()
            case = f", given {self._write_conditions(list(left.hypotheses))}" if left and left.hypotheses else ""
            where = f" The search stopped at {join_with_and(list(map(self.write_math, goals)))}{case}." if goals else ""
            return rf"\emph{{Unknown.}} Neither a proof nor a counterexample was found.{where}"
        counterexample = self.write_counterexample(judgement, subject, with_formula=with_formula)
        return rf"\emph{{{judgement.status.capitalize()}.}} {counterexample}"

    def write_counterexample(self, judgement: Judgement, subject: str, *, with_formula: bool = False) -> str:
        formula = find_failing_term(judgement)
        where = f" at {self._write_assignments(judgement.point)}, where the hypotheses hold" if judgement.point else ""
        if judgement.status == "undefined":
            return f"{subject} has no value{where}, as {self.write_math(formula)} has none."
        sides = [_typeset_decimal(side) for side in evaluate_sides(formula, judgement.point) or ()]
        which = f" of {self.write_math(formula)}" if with_formula or len(judgement.statement.conclusions) > 1 else ""
        return f"{subject} fails{where}" + (
            f": the left side{which} is {sides[0]} and the right side is {sides[1]}." if sides else "."
        )

    def _write_proof(self, judgement: Judgement) -> str:
        entries = build_outline(judgement)
        skipped = max(0, len(entries) - _MAX_PROOF_LINES)
        rows: list[_ProofLine] = []
        for run in _group_entries(entries[skipped:], self._scripted):
            conditions = list(dict.fromkeys(condition for entry in run for condition in entry.conditions))
            heading = f"If {self._write_conditions(conditions)}, then" if conditions else ""
            links = self._write_links([entry.conclusion for entry in run])
            for index, (entry, formula) in enumerate(zip(run, links, strict=True)):
                rows.append(
                    _ProofLine(formula, self._write_reason(judgement, entry), "" if index else heading, index > 0)
                )
        heading = describe_contradiction(judgement).capitalize() if judgement.status == "vacuous" else "Proof"
        steps = len(judgement.proof.steps)
        return render_template(
            "proof", rows=rows, skipped=skipped, steps=steps, heading=heading, where=self._write_definitions()
        )

    def _write_reason(self, judgement: Judgement, entry: OutlineEntry) -> str:
        sources = [
            ("the induction hypothesis" if cited is None else self._get_cited_name(cited))
            + (
                f" with {changes}"
                if (changes := self._write_substitution(values, self._get_cited_conclusions(judgement, cited)))
                else ""
            )
            for cited, values in entry.citations
        ]
        earlier = _format_line_numbers(entry.premises)
        method = self._describe_method(judgement, entry)
        reasons = "; ".join(dict.fromkeys(sources)) or method
        return (f"from {earlier}, " if earlier else "") + f"by {reasons}"

    def _get_cited_conclusions(self, judgement: Judgement, cited: int | None) -> Sequence[Term]:
        if cited is None:
            return self._statement.conclusions
        steps = zip(judgement.proof.steps, judgement.scope.theorems, strict=True)
        return [fact.conclusion for step, fact in steps if isinstance(step, rules.Cite) and step.statement == cited]

    def _describe_method(self, judgement: Judgement, entry: OutlineEntry) -> str:
        scope, steps = judgement.scope, entry.steps
        last, kinds = steps[0], set(map(type, steps))
        if isinstance(last, rules.Induction):
            return f"induction on {self.write_math(variable(last.variable))}"
        if rules.Induction in kinds and rules.Trust not in kinds:
            return "induction"
        if rules.Trust in kinds:
            return r"polynomial reasoning \emph{on the word of z3}"
        if isinstance(last, rules.Cases) and entry.premises and not _is_reductio(judgement, last):
            return "cases" if self._scripted else f"cases on whether {self.write_math(scope.get_formula(last.formula))}"
        if self._scripted:
            return "calculus" if rules.Monotone in kinds else "arithmetic"
        for step in steps:
            match step:
                case rules.Monotone():
                    return self._describe_mean_value_step(judgement, step)
                case rules.Enclose() if step.box:
                    cells = step.splits.count(-1)
                    return f"interval arithmetic on {cells} cell{'s' * (cells > 1)}"
                case rules.Axiom() if step.name in _AXIOMS:
                    return _AXIOMS[step.name]
                case rules.Substitute() if step is last and (
                    changes := self._write_substitution(get_substitution(judgement, step.values))
                ):
                    return f"putting {changes}"
        if isinstance(last, rules.Polynomial) and not last.multiples:
            return self._describe_products(judgement, last)
        return "rearranging"

    def _describe_products(self, judgement: Judgement, step: rules.Polynomial) -> str:
        """Name the inequalities and squares that are multiplied and added, if they are few."""
        scope, denial = judgement.scope, negation(judgement.scope.get_formula(step.conclusion))
        shown = {scope.get_theorem(index).conclusion for index in judgement.proof.outline}
        used = [scope.get_formula(index) for product in step.products for index in product.inequalities]
        roots = [scope.get_term(product.root) for product in step.products]
        used += [le(0, root**2) for root in roots if root.op == Op.ADD]
        named = [formula for formula in dict.fromkeys(used) if formula.variables and formula not in (denial, *shown)]
        if not named or sum(formula.size for formula in named) > _MAX_NAMED:
            return "adding non-negative products"
        return f"adding products with {self._write_conditions(named)}"

    def _describe_mean_value_step(self, judgement: Judgement, step: rules.Monotone) -> str:
        """The prover differentiates the gap between the sides, over a positive divisor."""
        function, start, x = map(judgement.scope.get_term, (step.function, step.low, step.high))
        if negative := match_negation(function):
            function, start, x = negative, x, start
        factors = substitute_variables(function, {step.variable: x}).args[1:] if function.op == Op.MUL else ()
        times = f" times {self.write_math(make_term(Op.MUL, *factors))}" if factors else ""
        moves = f"{self.write_math(x)} leaves {self.write_math(start)}"
        return f"the mean value theorem: the gap{times} grows as {moves}"


def _format_line_numbers(numbers: list[int]) -> str:
    """Such as "(1)--(4) and (7)"."""
    parts = []
    for group in group_consecutive(numbers):
        run = [f"({number})" for number in group]
        parts += run if len(run) < 3 else [f"{run[0]}--{run[-1]}"]
    return join_with_and(parts)


def _is_reductio(judgement: Judgement, step: rules.Cases) -> bool:
    return judgement.scope.get_theorem(step.if_true).conclusion is judgement.scope.get_formula(step.formula)


def _group_entries(entries: list[OutlineEntry], scripted: bool) -> list[list[OutlineEntry]]:
    """In a script, inequalities that follow on from one another are set as one chain."""
    runs: list[list[OutlineEntry]] = []
    for entry in entries:
        if scripted and runs and _orient_chain([link.conclusion for link in (*runs[-1], entry)]):
            runs[-1].append(entry)
        else:
            runs.append([entry])
    return runs


def _orient_chain(formulas: list[Term]) -> list[tuple[Term, str, Term]]:
    """The sides and signs of `formulas`, oriented so that each starts where the last ends; empty if impossible."""
    if not all(formula.op in SIGNS for formula in formulas):
        return []
    ascending = [(formula.args[0], str(formula.op), formula.args[1]) for formula in formulas]
    descending = [(a, sign, b) if sign == "=" else (b, sign.replace("<", ">"), a) for a, sign, b in ascending]
    for links in (ascending, descending):
        if all(one[2] is other[0] and not is_number(one[2]) for one, other in pairwise(links)):
            return links
    return []


def _typeset_decimal(written: str) -> str:
    words, _, number = written.rpartition(" ")
    mantissa, _, exponent = number.partition("e")
    return f"{escape_latex(words)} ${mantissa}".lstrip() + (rf" \times 10^{{{exponent}}}$" if exponent else "$")
