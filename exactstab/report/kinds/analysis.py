"""Reports on the numbers of a class: a table of them, and the evidence for each."""

from collections.abc import Iterator
from typing import Any

lazy from rich.console import Group, RenderableType
lazy from rich.table import Table
lazy from rich.text import Text

from exactstab.kernel.classes.analysis import OBJECT_NAMES, AnalysisCertificate, Name
from exactstab.kernel.classes.dimensions import (
    HollowStar,
    MistakeTree,
    ShatteredSet,
    Star,
    TeachingEvidence,
    label_points,
)
from exactstab.kernel.classes.table import ClassTable
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.formatting import TEXT_SUBSCRIPTS, abridge_rows, format_example, format_interval, format_set
lazy from exactstab.report.kinds.witness import (
    describe_consequence,
    describe_upper_bound,
    summarize_witness,
    typeset_witness_definition,
    typeset_witness_proposition,
)
lazy from exactstab.report.latex.classes import (
    typeset_class,
    typeset_example,
    typeset_interval,
    typeset_list_number,
    typeset_name,
)
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.terminal.classes import render_class_header
lazy from exactstab.report.terminal.text import escape_text

TITLES: dict[Name, str] = {
    "vc": "VC dimension",
    "littlestone": "Littlestone dimension",
    "hollow_star": "Hollow star number",
    "witness": "Largest witness",
    "proper_witness": "Largest proper witness",
    "dual_vc": "Dual VC dimension",
    "star": "Star number",
    "teaching": "Teaching dimension",
}
WITNESSES = ("witness", "proper_witness")
_MAX_TERMINAL_LEVELS = 3
_REASONS = {
    "search": "exhaustive search",
    "rank": "rank mod 2",
    "sets": "a teaching set for each concept",
    "littlestone": "the Littlestone dimension",
    "star": "the star number",
}
_MAX_PATTERNS = 64
_MAX_LATEX_LEVELS = 5
_MAX_EXAMPLES = 8
_LINE_WIDTH = 80  # characters, roughly
_PAGE_WIDTH = 440  # points across
_SYMBOLS: dict[Name, str] = {
    "vc": r"\mathrm{VC}",
    "littlestone": r"\mathrm{Ldim}",
    "hollow_star": r"\mathrm{HS}",
    "dual_vc": r"\mathrm{VC}^{*}",
    "star": r"\mathfrak{s}",
    "teaching": r"\mathrm{TD}",
}


def format_tree_path(node: int) -> str:
    """The labels that lead to a node of a mistake tree, where node i has the children 2i and 2i + 1."""
    return f"{node:b}"[1:].replace("0", "-").replace("1", "+")


def format_sign_pattern(concept_index: int, size: int) -> str:
    """The labels of concept `concept_index` of a shattered set."""
    return "".join("-+"[concept_index >> j & 1] for j in range(size))


# Terminal


@render_terminal.register(AnalysisCertificate)
def render_analysis_terminal(certificate: AnalysisCertificate, *, in_full: bool) -> Group:
    numbers = Table(box=None, pad_edge=False)
    for header in ("Number", "Value", "Seconds", "Upper bound by"):
        numbers.add_column(header, justify="right" if header in ("Value", "Seconds") else "left")
    objects = Table.grid(padding=(0, 2))
    objects.add_column(style="bold", no_wrap=True)
    objects.add_column(overflow="fold")
    for name, bounds in certificate.results.items():
        value = Text(format_interval(bounds.lower, bounds.upper), "bold" if bounds.lower == bounds.upper else "yellow")
        numbers.add_row(TITLES[name], value, f"{bounds.seconds:.3f}", _describe_upper_bound(certificate, name))
        for title, line in _describe_evidence(certificate, name):
            objects.add_row(title, escape_text(line))
    note = "An interval is what the search had reached when it stopped. A longer time limit may narrow it."
    ending = [] if certificate.settled else [Text(), Text(note, "yellow")]
    lists = [Text(), _render_list_intervals(certificate)] if certificate.list_intervals else []
    return Group(
        render_class_header(certificate.input, in_full=in_full), Text(), numbers, Text(), objects, *ending, *lists
    )


def _render_list_intervals(certificate: AnalysisCertificate) -> RenderableType:
    """The bounds on list replicability that follow from the other numbers."""
    intervals = certificate.list_intervals
    values = " and ".join(
        f"LR{TEXT_SUBSCRIPTS[outputs]} = {format_interval(each.lower, each.upper)}"
        for outputs, each in intervals.items()
    )
    has_open_interval = any(each.lower < each.upper for each in intervals.values())
    return Group(
        Text.assemble(("List replicability, with no search: ", "bold"), f"{values}."),
        *[Text("  `exactstab replicability` may narrow this.", "dim")] * has_open_interval,
    )


def _describe_upper_bound(certificate: AnalysisCertificate, name: Name) -> str:
    if name in WITNESSES:
        return describe_upper_bound(*certificate.get_witness_bounds(name))
    return _REASONS.get(certificate.get_upper_reason(name), "counting")


def _describe_evidence(certificate: AnalysisCertificate, name: Name) -> Iterator[tuple[str, str]]:
    evidence, table = getattr(certificate.evidence, name), certificate.input
    lower = certificate.results[name].lower
    match name:
        case "vc":
            yield "Shattered set", format_set(evidence.points)
        case "dual_vc":
            yield "Dually shattered", format_set(evidence.points)
        case "littlestone":
            yield from _describe_tree(evidence, lower)
        case "hollow_star":
            yield "Hollow star", format_set(map(format_example, evidence.examples))
        case "star":
            yield (
                "Star",
                f"{format_set(map(format_example, evidence.examples))}, around {table.names[evidence.centre]}",
            )
        case "teaching":
            yield "Hardest to teach", f"{table.names[evidence.hardest]} needs {lower}, by exhaustive search"
            if evidence.sets:
                teaching_set = label_points(table, evidence.hardest, evidence.sets[evidence.hardest])
                yield "", f"{format_set(map(format_example, teaching_set))} teaches it"
        case _:
            yield "Witness" if name == "witness" else "Proper witness", summarize_witness(evidence)
            yield "", f"so {describe_consequence(certificate.get_witness_bounds(name)[0], lower)}"


def _describe_tree(tree: MistakeTree, depth: int) -> Iterator[tuple[str, str]]:
    yield "Mistake tree", f"ask {tree.points[0]}" if depth else "a single leaf"
    for level in range(1, min(depth, _MAX_TERMINAL_LEVELS)):
        nodes = range(1 << level, 2 << level)
        yield "", "; ".join(f"after {format_tree_path(node)} ask {tree.points[node - 1]}" for node in nodes)
    if depth > _MAX_TERMINAL_LEVELS:
        yield "", f"and so on, to depth {depth}"


# LaTeX


@render_latex.register(AnalysisCertificate)
def render_analysis_latex(certificate: AnalysisCertificate) -> str:
    first_witness = next((number for number in certificate.results if number in WITNESSES), None)
    parts = [
        {
            "title": TITLES[number],
            "lower": bounds.lower,
            "upper": bounds.upper,
            "body": (typeset_witness_definition() if number == first_witness else "")
            + _typeset_proposition(certificate, number),
        }
        for number, bounds in certificate.results.items()
    ]
    intervals = _typeset_list_intervals(certificate)
    lists = render_template("analysis_lists", intervals=intervals) if intervals else ""
    numbers = render_template("analysis", description=typeset_class(certificate.input), parts=parts)
    return numbers + lists


def _typeset_list_intervals(certificate: AnalysisCertificate) -> list[str]:
    return [
        typeset_interval(typeset_list_number(outputs), each.lower, each.upper)
        for outputs, each in certificate.list_intervals.items()
    ]


def _typeset_proposition(certificate: AnalysisCertificate, number: Name) -> str:
    if number in WITNESSES:
        return typeset_witness_proposition(*certificate.get_witness_bounds(number))
    table, evidence = certificate.get_table(number), getattr(certificate.evidence, number)
    match evidence:
        case ShatteredSet():
            template, values = "analysis_shattered", _lay_out_shattered_set(table, evidence)
        case MistakeTree():
            template, values = "analysis_tree", _lay_out_tree(table, evidence)
        case TeachingEvidence():
            template, values = "analysis_teaching", _lay_out_teaching_sets(table, evidence)
        case _:
            template, values = "analysis_star", _lay_out_star(table, evidence)
    bounds = certificate.results[number]
    return render_template(
        template,
        number=number,
        object=OBJECT_NAMES.get(number),
        measure="of depth" if number == "littlestone" else "of size",
        symbol=_SYMBOLS[number] + r"(\mathcal{H})",
        lower=bounds.lower,
        upper=bounds.upper,
        reason=certificate.get_upper_reason(number),
        symmetries=len(getattr(evidence, "symmetries", ())),
        concept_count=len(table.concepts),
        point_count=len(table.points),
        **values,
    )


def _lay_out_shattered_set(table: ClassTable, shattered: ShatteredSet) -> dict[str, Any]:
    size = len(shattered.points)
    names = [table.names[concept] for concept in shattered.concepts[: 32 if size > 6 else _MAX_PATTERNS]]
    rows = [(format_sign_pattern(number, size), typeset_name(concept)) for number, concept in enumerate(names)]
    width = 3 * size + 4 + max(7, *(min(len(concept), 24) for concept in names))
    columns = 1 << max(0, min(_LINE_WIDTH // width, len(rows) // 4, 4).bit_length() - 1)
    return {"points": [*map(typeset_name, shattered.points)], "rows": rows, "columns": columns}


def _lay_out_tree(table: ClassTable, tree: MistakeTree) -> dict[str, Any]:
    """The tree grows to the right. A deep tree is truncated, with dots for the omitted levels.

    If the names are too long to fit side by side, each node gets a line of its own.
    """
    depth = len(tree.concepts).bit_length() - 1
    levels = depth if depth <= _MAX_LATEX_LEVELS else _MAX_LATEX_LEVELS - 1
    names = [*tree.points, *(table.names[concept] for concept in tree.concepts)]
    labels = [
        [typeset_name(node_name) for node_name in names[(1 << level) - 1 : (2 << level) - 1]]
        for level in range(levels + 1)
    ]
    widths = [30 + 6 * max(map(len, level)) for level in labels]  # in points
    staggered = sum(widths) > _PAGE_WIDTH
    nodes = [
        {
            "number": (1 << level) + index,
            "x": 36 * level if staggered else sum(widths[:level]),
            "y": (2 * index + 1) << (levels - level),
            "label": r"$\cdots$" if level == levels < depth else label,
            "inner": level < levels,
        }
        for level in range(levels + 1)
        for index, label in enumerate(labels[level])
    ]
    return {"nodes": nodes, "levels": levels, "staggered": staggered}


def _lay_out_star(table: ClassTable, star: HollowStar | Star) -> dict[str, Any]:
    pairs = zip(star.examples, star.concepts, strict=True)
    rows = abridge_rows([(i, given, table.names[concept]) for i, (given, concept) in enumerate(pairs, 1)])
    return {
        "rows": [row and (row[0], typeset_example(row[1]), typeset_name(row[2])) for row in rows],
        "centre": typeset_name(table.names[star.centre]) if isinstance(star, Star) else None,
    }


def _lay_out_teaching_sets(table: ClassTable, teaching: TeachingEvidence) -> dict[str, Any]:
    def typeset_row(concept: int) -> tuple[str, str]:
        examples = label_points(table, concept, teaching.sets[concept])
        shown = [*map(typeset_example, examples[:_MAX_EXAMPLES]), *[r"\dots"] * (len(examples) > _MAX_EXAMPLES)]
        return typeset_name(table.names[concept]), ", ".join(shown) or r"$\emptyset$"

    rows = [None if concept is None else typeset_row(concept) for concept in abridge_rows([*range(len(teaching.sets))])]
    return {"hardest": typeset_name(table.names[teaching.hardest]), "rows": rows}


# Notebook


@render_notebook.register(AnalysisCertificate)
def render_analysis_notebook(certificate: AnalysisCertificate) -> Iterator[str]:
    for name, bounds in certificate.results.items():
        yield typeset_interval(rf"\text{{{TITLES[name]}}}", bounds.lower, bounds.upper)
    yield from _typeset_list_intervals(certificate)
