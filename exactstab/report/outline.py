"""The outline of a proof: its main theorems, each with the kernel steps that derive it."""

from dataclasses import dataclass, field

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.statements import Judgement
from exactstab.kernel.logic.terms import Term, variable


@dataclass
class OutlineEntry:
    """A checked theorem, and what its steps since the earlier entries use."""

    conclusion: Term
    conditions: list[Term]
    """Its hypotheses, other than the statement's and the induction's."""
    premises: list[int] = field(default_factory=list)
    """Earlier entries, numbered from 1."""
    citations: list[tuple[int | None, dict[str, Term]]] = field(default_factory=list)
    """Statements with the values at which they are cited; None is the induction hypothesis."""
    steps: list[rules.Step] = field(default_factory=list)
    """Nearest first, side conditions left out."""


def build_outline(judgement: Judgement) -> list[OutlineEntry]:
    scope, steps = judgement.scope, judgement.proof.steps
    inductive = _collect_induction_hypotheses(judgement)
    global_hypotheses = {*judgement.statement.given, *inductive}
    side_conditions = set(judgement.proof.asides)
    numbers: dict[int, int] = {}
    entries: list[OutlineEntry] = []
    for index in sorted(set(judgement.proof.outline)):
        theorem = scope.get_theorem(index)
        conditions = sorted(
            theorem.hypotheses - global_hypotheses, key=lambda formula: (formula.size, format_term(formula))
        )
        entry = OutlineEntry(theorem.conclusion, conditions)
        if entries and entries[-1].conclusion is theorem.conclusion and _is_cut(steps[index]):
            entries[-1].conditions, numbers[index] = (conditions, len(entries))
            continue
        assumed = {formula: inductive[formula] for formula in theorem.hypotheses if formula in inductive}
        queue, seen = [(index, False)], {index}
        for current, is_side_condition in queue:
            step = steps[current]
            entry.steps += [] if is_side_condition else [step]
            entry.citations += _list_citations(judgement, step, assumed)
            for premise in _list_premises(step):
                if premise in numbers:
                    entry.premises.append(numbers[premise])
                elif premise not in seen:
                    seen.add(premise)
                    queue.append((premise, is_side_condition or premise in side_conditions))
        entry.premises = sorted(set(entry.premises))
        entries.append(entry)
        numbers[index] = len(entries)
    return entries


def _is_cut(step: rules.Step) -> bool:
    return isinstance(step, rules.Substitute) and not step.values


def _list_premises(step: rules.Step) -> list[int]:
    match step:
        case rules.Cases():
            return [step.if_true, step.if_false, *step.by]
        case rules.Substitute() | rules.Induction():
            return [step.premise, *step.by]
        case rules.Monotone():
            return [*step.premises, *step.by]
    return list(step.by)


def get_substitution(judgement: Judgement, indices: dict[str, int]) -> dict[str, Term]:
    values = {name: judgement.scope.get_term(index) for name, index in indices.items()}
    return {name: value for name, value in values.items() if name and value is not variable(name)}


def _collect_induction_hypotheses(judgement: Judgement) -> dict[Term, dict[str, Term]]:
    instances, scope = {}, judgement.scope
    for step in judgement.proof.steps:
        if isinstance(step, rules.Induction):
            for indices in step.instances:
                values, claim = get_substitution(judgement, indices), scope.get_theorem(step.premise).conclusion
                instances[
                    rules.create_induction_hypothesis(
                        list(map(scope.get_formula, step.hypotheses)), claim, step.variable, values
                    )
                ] = values
    return instances


def _list_citations(
    judgement: Judgement, step: rules.Step, inductive: dict[Term, dict[str, Term]]
) -> list[tuple[int | None, dict[str, Term]]]:
    if isinstance(step, rules.Substitute) and isinstance(cited := judgement.proof.steps[step.premise], rules.Cite):
        return [(cited.statement, get_substitution(judgement, step.values))]
    hypotheses = map(judgement.scope.get_formula, step.hypotheses) if isinstance(step, rules.Logic) else ()
    return [(None, inductive[formula]) for formula in hypotheses if formula in inductive]
