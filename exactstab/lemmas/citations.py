"""Resolving the citations of a step to statements and variable bindings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from exactstab.errors import InputError
from exactstab.kernel.logic.terms import Op, Term
from exactstab.lemmas.obligations import find_applications
from exactstab.lemmas.statements import Citation, Lemma
from exactstab.prover.tactics.elimination import COMPARISONS
from exactstab.syntax import FormulaReader

type Reasons = Lemma | Citation | Sequence[Lemma | Citation]


@dataclass(frozen=True)
class CitationInstance:
    """A citation with its values parsed. A variable that is not in `values` is not substituted."""

    lemma: Lemma
    values: dict[str, Term]
    induction: str | None


def parse_citations(by: Reasons) -> list[Citation]:
    citations = []
    for reason in by if isinstance(by, list | tuple) else [by]:
        if not isinstance(reason, Lemma | Citation):
            raise InputError(f"{reason!r} cannot be cited. Pass what assume() or lemma() returned, or its .at(...).")
        citations.append(reason if isinstance(reason, Citation) else reason.at())
        if (lemma := citations[-1].lemma).words:
            raise InputError(f"{lemma.name} is in words, so no proof can cite it. assume() it as a formula.")
    return citations


def instantiate_citations(citing: Lemma, by: Reasons, step: Term | None = None) -> list[CitationInstance]:
    """The first citation starts from the smaller side of the step, and the last ends at the larger."""
    cited, instances = parse_citations(by), []
    smaller_side, larger_side = step.args if step and step.op in COMPARISONS else (None, None)
    for reason in cited:
        if not reason.induction:
            citing.register_citation(reason.lemma)
        elif reason.lemma is not citing:
            raise InputError(f"The induction hypothesis of {reason.lemma.name} holds only inside its own proof.")
        sides = smaller_side if reason is cited[0] else None, larger_side if reason is cited[-1] else None
        instances.append(CitationInstance(reason.lemma, _bind_variables(citing, reason, *sides), reason.induction))
    return instances


def _bind_variables(
    citing: Lemma, reason: Citation, smaller_side: Term | None, larger_side: Term | None
) -> dict[str, Term]:
    """Parse `reason.values`, and infer the missing ones by matching the conclusion against the step's sides."""
    cited, statement, values = reason.lemma.name, reason.lemma.statement, {}
    for key, value in reason.values.items():
        if (name := FormulaReader().parse_name(key)) not in statement.variables:
            raise InputError(f"{cited} has no variable {key}. It has: {', '.join(statement.variables) or 'none'}.")
        values[name] = citing.parse_term(value)
    conclusion = statement.conclusions[0]
    if conclusion.op in COMPARISONS:
        for pattern, side, other in zip(
            conclusion.args, (smaller_side, larger_side), (larger_side, smaller_side), strict=True
        ):
            for name, value in _match_applications(pattern, side, other) if side else ():
                values.setdefault(name, value)
    for name in statement.variables:
        if name in values or name in citing.statement.variables:
            continue
        if citing.namespace.vocabulary.get_arity(name) != 0:
            raise InputError(f"{cited} needs a value for {name}. Give one with .at({name}=...).")
        values[name] = citing.parse_term(name)  # here it is an abbreviation or a constant
    return values


def _match_applications(pattern: Term, side: Term, other: Term | None) -> Iterator[tuple[str, Term]]:
    """Yield the bindings that match applications in `pattern` to those in `side` that are not in `other`."""
    unchanged = find_applications([other]) if other else []
    available = [term for term in find_applications([side]) if term not in unchanged]
    for application in find_applications([pattern]):
        if match := next((term for term in available if term.label == application.label), None):
            available.remove(match)
            yield from (
                (arg.label, value)
                for arg, value in zip(application.args, match.args, strict=True)
                if arg.op == Op.VARIABLE
            )
