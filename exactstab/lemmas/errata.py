"""Confirming an erratum: the printed claim is false, or it cites a statement outside its hypotheses."""

from collections.abc import Mapping

from exactstab.errors import InputError, Rejected
from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic.measures import Measure, check_point, get_exact_value
from exactstab.kernel.logic.scripts import InvalidCitation, is_instance
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Op, Term, number, substitute_variables
from exactstab.lemmas.citations import CitationInstance, Reasons, instantiate_citations
from exactstab.lemmas.obligations import is_scalar
from exactstab.lemmas.statements import Lemma
from exactstab.prover.builder.facts import save_bindings
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.scheduler import decide_statement, refute_at
from exactstab.syntax import FormulaReader


def confirm_erratum(erratum: Lemma, by: Reasons, at: Mapping[str, object] | None, deadline: Deadline) -> None:
    statement, point = erratum.statement, None if at is None else _parse_point(erratum, at)
    if not (cited := instantiate_citations(erratum, by, statement.conclusions[0])):
        if not is_scalar(statement):
            remedy = "State it on a model, with formulas for them, or name the lemma that it misuses with by=."
            raise InputError(f"{erratum.name} has unknown functions or constants, so no point refutes it. {remedy}")
        return erratum.check_decision(_decide_claim(statement, point, deadline))
    matching = [reason for reason in cited if is_instance(statement, reason.lemma.statement, reason.values)]
    if len(matching) == 1 and _confirm_misuse(erratum, matching[0], point, deadline):
        return None  # with two matching citations, each could cover the points where the other fails
    decision = Decision("unknown")
    if is_scalar(statement):
        if point is not None and all(name in point for name in statement.variables):
            decision = _decide_claim(statement, point, deadline)
        if decision.status == "unknown":
            decision = decide_statement(statement, deadline)
    return erratum.check_decision(decision)


def _confirm_misuse(erratum: Lemma, cited: CitationInstance, point: dict[str, Term] | None, deadline: Deadline) -> bool:
    """Settle `erratum` and return True if a condition of `cited` has a counterexample."""
    hypotheses, position = erratum.statement.hypotheses, erratum.register_citation(cited.lemma)
    for index, condition in enumerate(cited.lemma.get_conditions()):
        obligation = Statement(hypotheses, (substitute_variables(condition, cited.values),))
        if is_scalar(obligation) and obligation.conclusions[0] not in hypotheses:
            if (decision := _decide_claim(obligation, point, deadline)).point is not None:
                misuse = InvalidCitation(statement=position, values=save_bindings(cited.values), condition=index)
                erratum.check_decision(decision, judged=obligation, misuse=misuse)
                return True
    return False


def _parse_point(erratum: Lemma, at: Mapping[str, object]) -> dict[str, Term]:
    """A value may use other variables, and a hypothesis such as n = 4^a gives one that is left out."""
    statement = erratum.statement
    point = {
        FormulaReader().parse_name(key): erratum.namespace.create_reader().parse_term(given)
        for key, given in at.items()
    }
    for formula in statement.hypotheses:
        if formula.op == Op.EQ and formula.args[0].op == Op.VARIABLE:
            point.setdefault(formula.args[0].label, formula.args[1])
    for _ in point:
        point = {
            name: term if name in term.variables else substitute_variables(term, point) for name, term in point.items()
        }
    return point


def confirm_erratum_on_class(erratum: Lemma, results: Mapping[str, object], deadline: Deadline) -> None:
    """Each variable stands for the number that a result states. The kernel redoes their searches first."""
    measures: dict[str, Measure] = {}
    for key, result in results.items():
        certificate = getattr(result, "certificate", None)
        if not isinstance(certificate, Measure):
            remedy = "Give what vc_dimension, find_witness, check_witness or the like returns."
            raise InputError(f"{key} is no certified number of a class. {remedy}")
        measures[FormulaReader().parse_name(key)] = certificate
    if set(measures) != set(erratum.statement.variables) or not is_scalar(erratum.statement):
        raise InputError(f"`on` needs a result for each variable of {erratum.name}, and no other.")
    if any(not m.settled or accept_certificate(m, deadline.remaining).not_replayed for m in measures.values()):
        return erratum.check_decision(Decision("unknown"))
    try:
        point = {name: number(get_exact_value(measure)) for name, measure in measures.items()}
        check_point(measures, point)
    except Rejected as error:
        raise InputError(f"In {erratum.name}, {error}. Give one number of the same class for each.") from None
    return erratum.check_decision(refute_at(erratum.statement, point, deadline), measures=measures)


def _decide_claim(statement: Statement, point: dict[str, Term] | None, deadline: Deadline) -> Decision:
    if point is None:
        return decide_statement(statement, deadline)
    if missing := [name for name in statement.variables if name not in point or point[name].variables]:
        raise InputError(f"The point `at` needs a number for {missing[0]}.")
    return refute_at(statement, {name: point[name] for name in statement.variables}, deadline)
