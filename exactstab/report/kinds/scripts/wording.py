"""The wording that all forms of a report on proof scripts share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from exactstab.kernel.classes.analysis import AnalysisCertificate
from exactstab.kernel.classes.witness import WitnessCertificate
from exactstab.kernel.logic.measures import Measure, collect_class_theorems, get_class_table
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.scripts import COMMENTARY_ROLES, SEVERITIES, CheckedStatement, Severity
from exactstab.report.formatting import format_class_size, format_concept, format_count, format_example, format_pairs
from exactstab.report.kinds.analysis import TITLES, WITNESSES
from exactstab.report.statements import format_point, join_with_and, summarize_judgement

_MAX_CELLS = 60  # a larger class is described by its size alone

SEVERITY_DESCRIPTIONS: dict[Severity, str] = {
    "result": "a result needs a change",
    "step": "a step fails, and the results survive",
    "typo": "a misprint",
    "boundary": "it fails only at the end of a range",
}


def get_status_label(checked: CheckedStatement) -> str:
    role = checked.declaration.role
    return role if role in COMMENTARY_ROLES or checked.entry.finding else checked.entry.status


def describe_trial(checked: CheckedStatement) -> str:
    """What a test covered, or nothing for another statement."""
    trial = checked.evidence.trial
    if trial is None:
        return ""
    if trial.failing is not None:
        return f"it fails on the instance {trial.failing}"
    if checked.entry.status == "tested":
        return f"{format_count(trial.passed, 'instance')}: {trial.over}"
    return f"the time limit passed after {format_count(trial.passed, 'instance')}"


def describe_measure(measure: Measure) -> str:
    """What a variable of an erratum about classes stands for, as its certificate has it."""
    if isinstance(measure, AnalysisCertificate):
        (name,) = measure.results
        title = TITLES[name] if name in ("vc", "littlestone") else TITLES[name][0].lower() + TITLES[name][1:]
        return f"the size of its {title}" if name in WITNESSES else f"its {title}"
    noun = measure.setting.noun + " for the given outputs" * (measure.outputs == "given")
    reading = " (read literally)" * measure.literal
    if isinstance(measure, WitnessCertificate):
        return f"the size of its largest {noun}{reading}"
    pairs = format_pairs(measure.plus, measure.minus)
    parts = join_with_and([f"the anchor {format_example(measure.anchor)}", *(f"the pair {pair}" for pair in pairs)])
    return f"1 if {parts} make a {noun}{reading}, else 0"


def _describe_counterexample_class(checked: CheckedStatement) -> str:
    """The class on which an erratum is refuted."""
    table = get_class_table(next(iter(checked.evidence.measures.values())))
    if len(table.concepts) * len(table.points) > _MAX_CELLS:
        return f"a class of {format_class_size(table)}"
    return "the class {" + ", ".join(format_concept(table, h) for h in range(len(table.concepts))) + "}"


def list_class_theorems(statements: Iterable[CheckedStatement]) -> list[str]:
    """The names of the unchecked theorems behind the counterexamples that are numbers of a class."""
    measures = (measure for checked in statements for measure in checked.evidence.measures.values())
    return [theorem.name for theorem in collect_class_theorems(measures)]


def list_unproved_dependencies(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> list[str]:
    """For an unknown statement, the names of the statements that it uses and that cannot be cited."""
    used = (statements[index] for index in checked.declaration.uses)
    unsound = [other.entry.name for other in used if other.entry.status not in ("proved", "assumed")]
    return unsound if checked.entry.status == "unknown" else []


def describe_erratum(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> str:
    judgement, misuse = checked.judgement, checked.evidence.misuse
    where = f" at {format_point(judgement)}" if judgement.point else ""
    if checked.evidence.measures:
        where = f" on {_describe_counterexample_class(checked)}, where {format_point(judgement)}"
    if misuse:
        needs = format_term(judgement.statement.conclusions[0])
        misused = statements[misuse.statement].entry.name
        description = f"does not follow from {misused}, which needs {needs}; that fails{where}."
    else:
        description = f"{checked.entry.finding}{where}."
    if theorems := list_class_theorems([checked]):
        description += f" This rests on {join_with_and(theorems)}, which no machine checked."
    repair = describe_repair(checked, statements)
    return f"{description} Repair: {repair}." if repair else description


def describe_repair(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> str:
    """The name and status of the statement that replaces an erratum, or the empty string."""
    index = checked.declaration.repair
    return "" if index is None else f"{statements[index].entry.name} ({statements[index].entry.status})"


def explain_unconfirmed(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> str:
    """Why an erratum that cites statements is unknown; the empty string for any other statement."""
    if not (checked.entry.erratum and checked.entry.status == "unknown" and checked.declaration.uses):
        return ""
    cited = " or ".join(statements[index].entry.name for index in checked.declaration.uses)
    return (
        f"the claim must be the conclusion of {cited} at the cited values, "
        "and a hypothesis of that statement must fail there"
    )


def group_by_paper(statements: Iterable[CheckedStatement]) -> dict[str, list[CheckedStatement]]:
    """Scripts belong to one paper if their titles agree up to a colon."""
    papers: dict[str, list[CheckedStatement]] = {}
    for checked in statements:
        papers.setdefault(checked.declaration.title.partition(":")[0], []).append(checked)
    return papers


def rank_errata(statements: Iterable[CheckedStatement]) -> list[CheckedStatement]:
    """The confirmed errata, the most severe first."""
    errata = [checked for checked in statements if checked.entry.finding]
    return [checked for severity in SEVERITIES for checked in errata if checked.entry.severity == severity]


def group_errata_by_paper(statements: Sequence[CheckedStatement]) -> dict[str, list[CheckedStatement]]:
    papers = {paper: rank_errata(group) for paper, group in group_by_paper(statements).items()}
    return {paper: errata for paper, errata in papers.items() if errata}


def has_severities(statements: Iterable[CheckedStatement]) -> bool:
    """If a script rates none of its errata, reports do not print the default severity."""
    return any(checked.declaration.severity for checked in statements)


def format_status_counts(statements: Sequence[CheckedStatement]) -> str:
    counts = Counter(
        get_status_label(checked) for checked in statements if checked.declaration.role not in COMMENTARY_ROLES
    )
    plural = {"erratum": "errata confirmed" if counts["erratum"] > 1 else "erratum confirmed"}
    parts = join_with_and([f"{count} {plural.get(status, status)}" for status, count in counts.most_common()])
    return f"{format_count(counts.total(), 'statement')}: {parts}." if counts else "No statements."


def explain_status(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> str:
    """A statement's status and the cause of any failure, in one line."""
    if checked.entry.failure and checked.obstacle:
        return f"line {checked.entry.failure.line} is {summarize_judgement(checked.obstacle)}"
    if requirement := explain_unconfirmed(checked, statements):
        return f"unknown; to confirm the erratum, {requirement}"
    if names := list_unproved_dependencies(checked, statements):
        return f"unknown, as it rests on {join_with_and(names)}"
    if checked.evidence.trial:
        return f"{checked.entry.status}; {describe_trial(checked)}"
    unjudged = checked.entry.status == "assumed" or checked.declaration.role in COMMENTARY_ROLES
    if checked.entry.finding == "does not follow":
        return f"erratum: {describe_erratum(checked, statements).removesuffix('.')}"
    return get_status_label(checked) if unjudged else summarize_judgement(checked.judgement)
