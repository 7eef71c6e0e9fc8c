"""Reports on generalization bounds: their table, the recursion by level, and the assumptions."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq
lazy from rich.console import Group, RenderableType
lazy from rich.table import Column, Table
lazy from rich.text import Text

from exactstab.kernel.bound import BoundCertificate, parse_decimal
from exactstab.kernel.bound_assumptions import ASSUMPTIONS
from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.scripts import CheckedStatement
from exactstab.kernel.logic.terms import Op, Term, eq, list_subterms, make_term, variable
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.latex import markup
lazy from exactstab.report.latex.formulas import Typesetter
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.latex.statements import StatementWriter
lazy from exactstab.report.markdown import quote_text, write_formula
lazy from exactstab.report.terminal.statements import render_field, render_statement
lazy from exactstab.report.terminal.text import escape_text

TITLES = {
    "paper": "Feldman–Vondrák 2019, closed form",
    "recursion": "Feldman–Vondrák 2019, recursion",
    "bousquet_elisseeff": "Bousquet–Elisseeff 2002",
    "feldman_vondrak_2018": "Feldman–Vondrák 2018",
    "bousquet_klochkov_zhivotovskiy": "Bousquet–Klochkov–Zhivotovskiy 2020",
    "blocks": "McDiarmid on blocks",
    "variance": "Second moment and Chebyshev",
    "trivial": "Range of the loss",
}
_RANGES = dict.fromkeys(TITLES, "always") | {"paper": "δ ≤ 1/e"}
ALGORITHM_TITLES = {
    "erm": "Strongly convex ERM",
    "regularised_erm": "Regularised ERM",
    "gradient_descent": "Projected gradient descent",
    "descent_with_rates": "Projected gradient descent with given rates",
    "shuffled_sgd": "SGD with shuffling",
    "sgd_with_replacement": "SGD with replacement",
    "private_prediction": "Private prediction",
}
_EXCESS_LOSS_TITLE = "Excess loss"
_UNPUBLISHED_NOTE = "* exactstab's own result: unpublished in this form, proved by hand in docs/bounds.md."
_RANDOMIZED_NOTE = (
    "Each also rests on the union bound over the random batches in Theorem 4.5 of Feldman and Vondrák "
    "(2019), which no machine checked."
)
_DERIVED = ("uses", "beta", "suboptimality")
_DIGITS = 4
_ASSUMES = "Assumes, with no machine-checked proof:"
_SCIENTIFIC = re.compile(r"\b([0-9.]+)e(-?)([0-9]+)")


class RecursionLevel(NamedTuple):
    """A step that adds to a bound on D(delta, n, R, gamma), after a split into `blocks`, if any."""

    blocks: str
    n: str
    radius: str
    delta: str
    rule: str
    adds: str


def list_known_summands(term: Term) -> list[Term]:
    """The terms of a sum in which no unknown function occurs."""
    if term.op == Op.ADD:
        return [summand for arg in term.args for summand in list_known_summands(arg)]
    return [] if any(part.op == Op.APPLY for part in list_subterms([term])) else [term]


def list_recursion_levels(recursion: CheckedStatement, statements: Sequence[CheckedStatement]) -> list[RecursionLevel]:
    """The steps that a bound on D cites, read from their checked statements."""
    rows, blocks = [], ""
    for step in (statements[index] for index in recursion.judgement.cites):
        claims = step.statement.conclusions
        if not _is_bound_on_d(step):
            continue
        delta, _, radius, _ = claims[0].args[0].args
        added = [make_term(Op.ADD, *terms) for claim in claims if (terms := list_known_summands(claim.args[1]))]
        if not added:
            subproblem_deltas = (term.args[0] for term in list_subterms([claims[0].args[1]]) if _is_d(term))
            blocks += (" × " if blocks else "") + format_approximate(delta / next(subproblem_deltas, delta), 12)
            continue
        sizes = _format_block_sizes([claim.args[0].args[1] for claim in claims])
        rule = ", ".join(step.entry.assumes)
        increment = added[0] if len(added) == 1 else make_term(Op.MAX, added[0], added[-1])
        rows.append(
            RecursionLevel(
                blocks,
                sizes,
                format_approximate(radius),
                format_approximate(delta),
                rule,
                format_approximate(increment),
            )
        )
        blocks = ""
    return rows


def _format_block_sizes(sizes: list[Term]) -> str:
    """The distinct block sizes or, if they are long, the first one rounded."""
    formatted = " or ".join(dict.fromkeys(map(format_term, sizes)))
    return formatted if len(formatted) <= 28 else format_approximate(sizes[0], 6)


def find_recursion(certificate: BoundCertificate) -> CheckedStatement | None:
    """The bound on D that the bound `recursion` cites."""
    cites = certificate.get_bound_proof("recursion").judgement.cites if "recursion" in certificate.bounds else []
    cited = (certificate.checked[index] for index in cites)
    return next((each for each in cited if _is_bound_on_d(each)), None)


def _is_d(term: Term) -> bool:
    return term.op == Op.APPLY and term.label == "D" and len(term.args) == 4


def _is_bound_on_d(checked: CheckedStatement) -> bool:
    """Whether a statement bounds D at numbers, with no hypothesis that a table would omit."""
    return not checked.statement.hypotheses and all(
        claim.op == Op.LE and _is_d(claim.args[0]) and not claim.variables for claim in checked.statement.conclusions
    )


def list_dependencies(certificate: BoundCertificate) -> dict[str, list[str]]:
    """For the title of each stated result, the names of the assumptions behind it."""
    common = [certificate.get_stability_proof()] if certificate.algorithm else []
    proofs = {
        title: [certificate.get_bound_proof(name)] for name, title in TITLES.items() if name in certificate.bounds
    }
    if excess_loss_proofs := certificate.get_excess_loss_proofs():
        proofs[_EXCESS_LOSS_TITLE] = excess_loss_proofs
    return {
        title: list(dict.fromkeys(name for checked in (*own, *common) for name in checked.entry.assumes))
        for title, own in proofs.items()
    }


def mark_unpublished(name: str) -> str:
    """The name of an assumption, with an asterisk if its only proof is the project's own."""
    return name + "*" * ASSUMPTIONS[name].is_unpublished


def list_dependency_notes(certificate: BoundCertificate) -> list[str]:
    """The legend of `mark_unpublished`, and the theorem that the kernel applies without an assumption."""
    notes = [_UNPUBLISHED_NOTE] * any(ASSUMPTIONS[name].is_unpublished for name in certificate.assumes)
    return notes + [_RANDOMIZED_NOTE] * ("beta" in certificate.setting.values)


def format_approximate(term: Term, digits: int = _DIGITS) -> str:
    """A closed term as a short decimal."""
    ends = enclose_term(term, 256)
    if ends is None:
        return format_term(term)
    mantissa, _, exponent = f"{float(ends[1]):.{digits}g}".partition("e")
    return mantissa + (exponent and f"e{int(exponent)}")


def format_exact(term: Term) -> str:
    """A closed term as a decimal if it is a short one, and otherwise as a formula."""
    if term.value is not None and term.value.q > 1:
        mantissa, _, exponent = (short := format_approximate(term, 8)).partition("e")
        whole, _, decimals = mantissa.partition(".")
        if whole.lstrip("-").isdigit():
            if int(whole + decimals) * fmpq(10) ** (int(exponent or 0) - len(decimals)) == term.value:
                return short
    return format_term(term)


def get_algorithm_parameters(certificate: BoundCertificate) -> dict[str, Term]:
    """The parameters that the user set, by display name."""
    values = certificate.setting.values
    return {format_parameter_name(name): values[name] for name in certificate.parameters if name not in _DERIVED}


def format_parameter_name(parameter: str) -> str:
    return parameter.replace("_", " ").replace("lipschitz", "Lipschitz constant")


def is_vacuous(certificate: BoundCertificate, value: str) -> bool:
    return certificate.setting.is_vacuous(parse_decimal(value))


def list_findings(certificate: BoundCertificate) -> list[str]:
    """Sentences on the best bound, the excess loss and the target."""
    values, best = certificate.setting.values, certificate.bounds[certificate.best]
    confidence = f"With probability at least 1 − {format_exact(values['delta'])}"
    sentences = [
        "Every bound is vacuous: none is below the width of the loss's range."
        if certificate.vacuous
        else f"{confidence}, the estimation error is at most {best}."
    ]
    if certificate.excess_loss is not None:
        sentences.append(
            f"{confidence}, the excess loss is at most {certificate.excess_loss}"
            + (", which is vacuous." if is_vacuous(certificate, certificate.excess_loss) else ".")
        )
    elif certificate.algorithm:
        sentences.append("The excess loss is left out: no explicit bound on this run's empirical loss is known.")
    if sought := certificate.input.sought:
        target, extreme = format_exact(values["target"]), "smallest n" if sought == "n" else "largest γ"
        sentences.append(
            f"The {extreme} found to reach the target {target} is {format_exact(values[sought])}."
            if certificate.reached
            else f"No {sought.replace('gamma', 'γ')} was found at which a bound reaches the target {target}."
        )
    return sentences


def describe_stability(certificate: BoundCertificate) -> str:
    """The proved uniform stability of the algorithm, in a sentence."""
    values = certificate.setting.values
    subject = "For convex losses, its" if "lipschitz" in values else "For the expected loss, its"
    sentence = f"{subject} uniform stability is at most γ = {format_exact(values['gamma'])}"
    if "beta" in values:
        bad_event = f"a sample is in more than {format_exact(values['uses'])} batches"
        sentence += f", unless {bad_event}. That has probability at most {format_exact(values['beta'])}, taken out of δ"
    if "suboptimality" in values and values["suboptimality"].value != 0:
        sentence += f", and its empirical loss is within {format_exact(values['suboptimality'])} of the least"
    return f"{sentence}."


def _describe_algorithm(certificate: BoundCertificate) -> Iterator[str]:
    if certificate.algorithm:
        given = ", ".join(
            f"{name} {format_exact(value)}" for name, value in get_algorithm_parameters(certificate).items()
        )
        yield f"{ALGORITHM_TITLES[certificate.algorithm]}: {given}."
        yield describe_stability(certificate)


# Terminal


@render_terminal.register(BoundCertificate)
def render_bound_terminal(certificate: BoundCertificate, *, in_full: bool) -> Group:
    return Group(*_render_bounds(certificate), *(_render_assumptions(certificate) if in_full else ()))


def _render_assumptions(certificate: BoundCertificate) -> Iterator[Text]:
    """Each assumption as the kernel read it."""
    yield from (Text(), Text("Assumed", "bold"))
    for checked in certificate.checked:
        if checked.entry.status == "assumed":
            released = ASSUMPTIONS[checked.entry.name]
            yield escape_text(f"  {mark_unpublished(checked.entry.name)}: {released.source}")
            yield from render_statement(checked.statement, 4)
            if released.note:
                yield render_field("Note", released.note, 4)


def render_recursion(recursion: CheckedStatement, statements: Sequence[CheckedStatement]) -> Group:
    names = ", ".join(recursion.entry.assumes)
    return Group(_render_level_table(recursion, statements), escape_text(f"{_ASSUMES} {names}.", "dim"))


def _render_bounds(certificate: BoundCertificate) -> Iterator[RenderableType]:
    n, gamma, delta, low, high = (
        format_exact(certificate.setting.values[name]) for name in ("n", "gamma", "delta", "low", "high")
    )
    yield escape_text(f"n = {n}, γ = {gamma}, δ = {delta}, losses in [{low}, {high}].")
    yield from map(escape_text, _describe_algorithm(certificate))
    yield Text()
    yield _render_bound_table(certificate)
    yield Text()
    style = "bold yellow" if certificate.vacuous or not certificate.settled else "bold"
    yield from (escape_text(sentence, style) for sentence in list_findings(certificate))
    if recursion := find_recursion(certificate):
        yield Text()
        yield _render_level_table(recursion, certificate.checked)
    yield Text()
    yield escape_text(_ASSUMES)
    for title, names in list_dependencies(certificate).items():
        yield escape_text(f"  {title}: {', '.join(map(mark_unpublished, names))}", "dim")
    yield from (escape_text(note, "dim") for note in list_dependency_notes(certificate))


def _create_table(*headers: str) -> Table:
    """Cells wrap in a narrow terminal; by default rich would truncate a number."""
    return Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)


def _render_bound_table(certificate: BoundCertificate) -> Table:
    table = _create_table("Bound", "Error", "", "Holds")
    for name, title in TITLES.items():
        value = certificate.bounds.get(name)
        if value is None:
            table.add_row(title, "", "out of range", _RANGES[name], style="dim")
        elif is_vacuous(certificate, value):
            table.add_row(title, value, "vacuous", _RANGES[name], style="dim")
        else:
            best = name == certificate.best
            table.add_row(title, value, "best" * best, _RANGES[name], style="bold green" if best else "")
    return table


def _render_level_table(recursion: CheckedStatement, statements: Sequence[CheckedStatement]) -> Group:
    start, value = recursion.statement.conclusions[0].args
    delta, n, radius, gamma = (format_approximate(arg, 6) for arg in start.args)
    table = _create_table("Blocks", "n", "R", "δ", "Rule", "Adds")
    for level in list_recursion_levels(recursion, statements):
        table.add_row(*map(escape_text, level))
    heading = (
        f"The recursion bounds D(δ = {delta}, n = {n}, R = {radius}, γ = {gamma}) by about {format_approximate(value)}:"
    )
    return Group(escape_text(heading), table)


# LaTeX


@render_latex.register(BoundCertificate)
def render_bound_latex(certificate: BoundCertificate) -> str:
    statements, recursion = certificate.checked, find_recursion(certificate)
    assumed = [checked for checked in statements if checked.entry.status == "assumed"]
    marks = {name: f"A{number}" for number, name in enumerate(certificate.assumes, 1)}
    dependencies = {title: [marks[name] for name in names] for title, names in list_dependencies(certificate).items()}
    rows = [
        {
            "title": title,
            "value": certificate.bounds.get(name),
            "best": name == certificate.best and not certificate.vacuous,
            "range": _RANGES[name],
            "assumes": dependencies.get(title, []),
        }
        for name, title in TITLES.items()
    ]
    return render_template(
        "bound",
        values={name: _typeset_exact(term) for name, term in certificate.setting.values.items()},
        algorithm=ALGORITHM_TITLES.get(str(certificate.algorithm)),
        parameters=[
            f"{markup.escape_latex(name)} {_typeset_exact(term)}"
            for name, term in get_algorithm_parameters(certificate).items()
        ],
        stability=describe_stability(certificate),
        rows=rows,
        findings=list_findings(certificate),
        levels=list_recursion_levels(recursion, statements) if recursion else [],
        total=recursion and format_approximate(recursion.statement.conclusions[0].args[1]),
        assumptions=[_typeset_assumption(marks[each.entry.name], each) for each in assumed],
        excess_assumes=dependencies.get(_EXCESS_LOSS_TITLE),
        notes=list_dependency_notes(certificate),
        proved=len(statements) - len(assumed),
        steps=sum(len(checked.judgement.proof.steps) for checked in statements),
        typeset_prose=_typeset_prose,
    )


def _typeset_assumption(mark: str, checked: CheckedStatement) -> dict[str, object]:
    return {
        "mark": mark,
        "name": mark_unpublished(checked.entry.name),
        "statement": StatementWriter(checked.statement).write_statement(),
        "source": ASSUMPTIONS[checked.entry.name].source.rstrip("."),
        "note": ASSUMPTIONS[checked.entry.name].note,
    }


def _typeset_exact(term: Term) -> str:
    formatted = format_exact(term)
    return (
        f"${Typesetter([term]).write_in_full(term)}$" if formatted == format_term(term) else _typeset_prose(formatted)
    )


def _typeset_prose(content: str) -> str:
    """Text, escaped, with numbers such as 2.5e-6 as powers of ten."""
    return _SCIENTIFIC.sub(
        lambda number: "$" + ("" if number[1] == "1" else rf"{number[1]} \cdot ") + f"10^{{{number[2]}{number[3]}}}$",
        markup.escape_latex(content),
    )


# Notebook


@render_notebook.register(BoundCertificate)
def render_bound_notebook(certificate: BoundCertificate) -> Iterator[str]:
    values, best = certificate.setting.values, certificate.bounds[certificate.best]
    low, high = (write_formula(values[name]) for name in ("low", "high"))
    setting = ", ".join(write_formula(eq(variable(name), values[name])) for name in ("n", "gamma", "delta"))
    yield (
        rf"$\Pr[\Delta > \text{{{best}}}] \le \delta$ for the estimation error $\Delta$, given {setting}, "
        rf"uniform stability $\gamma$, and losses from {low} to {high}."
    )
    if algorithm := " ".join(_describe_algorithm(certificate)):
        yield f"Algorithm: {quote_text(algorithm)}"
    names = list_dependencies(certificate)[TITLES[certificate.best]]
    sources = ", ".join(name + " (exactstab's own)" * ASSUMPTIONS[name].is_unpublished for name in names)
    yield f"This assumes, with no machine-checked proof: {sources}."
    if "beta" in values:
        yield _RANDOMIZED_NOTE
