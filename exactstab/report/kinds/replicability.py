"""Reports on the list replicability number."""

from collections import Counter
from collections.abc import Iterator

from msgspec import to_builtins
lazy from rich.console import Group
lazy from rich.text import Text

from exactstab.kernel.classes import list_bounds as bounds
from exactstab.kernel.classes.replicability import ReplicabilityCertificate
from exactstab.kernel.classes.table import ClassTable
from exactstab.kernel.classes.version_spaces import Function, ListTask
from exactstab.kernel.classes.witness import WitnessSetting
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.formatting import TEXT_SUBSCRIPTS, abridge_rows, format_count, format_list, format_set
lazy from exactstab.report.kinds.witness import (
    summarize_witness,
    typeset_outputs,
    typeset_witness_definition,
    typeset_witness_proof,
)
lazy from exactstab.report.latex.classes import (
    LATEX_SUBSCRIPTS,
    typeset_class,
    typeset_example,
    typeset_interval,
    typeset_list_number,
    typeset_name,
)
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.terminal.classes import render_class_headers
lazy from exactstab.report.terminal.text import escape_text

_MAX_LISTED_NAMES = 16


def _format_function(table: ClassTable, function: Function) -> str:
    return format_set([table.points[point] for point in function], 12)


# Terminal


@render_terminal.register(ReplicabilityCertificate)
def render_replicability_terminal(certificate: ReplicabilityCertificate, *, in_full: bool) -> Group:
    subscript, rho = TEXT_SUBSCRIPTS[certificate.outputs], certificate.rho
    if certificate.settled:
        statement = f"LR{subscript} = {certificate.lower} and rho{subscript} = {rho.lower}."
    else:
        statement = (
            f"{certificate.lower} <= LR{subscript} <= {certificate.upper} "
            f"and {rho.lower} <= rho{subscript} <= {rho.upper} (left open)."
        )
    lines = [Text(statement, "bold" if certificate.settled else "bold yellow")]
    for end, value, bound in (
        ("least", certificate.lower, certificate.evidence.lower),
        ("most", certificate.upper, certificate.evidence.upper),
    ):
        lines.append(escape_text(f"At {end} {value}: {_describe_bound(bound, certificate.task, value)}."))
    header = render_class_headers(certificate.input, certificate.outputs, in_full=in_full)
    return Group(header, Text(), *lines)


def _describe_bound(bound: bounds.ListBound, task: ListTask, value: int) -> str:
    table = task.table
    match bound:
        case bounds.WitnessBound(witness=witness):
            return f"a witness of size {witness.size}, with {summarize_witness(witness)}"
        case bounds.SphereBound(concepts=concepts):
            names = format_list([table.names[concept] for concept in concepts], 12)
            dimension = f"the spherical dimension is {len(concepts) - 2} or more"
            return f"the points split {names} in every way, so {dimension}"
        case bounds.FillingBound(points=points, samples=samples):
            filling = format_count(len(samples), "realizable sample")
            return f"the labellings of {{{', '.join(points)}}} are the boundary of {filling}, mod 2"
        case bounds.PointCountBound():
            return f"the class has {format_count(value, 'point')}, counting equal or opposite ones once"
        case bounds.ConceptCountBound():
            return f"each example is agreed on by at most {format_count(value, 'concept')}"
        case bounds.HalfSizeBound():
            return f"1 + floor(m/2), for m = {format_count(len(table.concepts), 'concept')}"
        case bounds.ThresholdBound():
            first, *_, last = [table.names[concept] for concept in bound.sort_concepts(task)] * 2
            return f"the concepts are thresholds, from {first} to {last}"
        case bounds.ChainBound():
            return f"a chain of version spaces has at most {format_count(value, 'set')}"
        case bounds.RadiusBound(centre=centre):
            radius = format_count(value - 1, "distinct point")
            return f"each concept differs from {_format_function(table, centre)} on at most {radius}"
        case bounds.IntersectionBound(centre=centre):
            differences = f"the concepts' differences from {_format_function(table, centre)}"
            return f"a chain of intersections of {differences} has at most {format_count(value, 'set')}"
        case bounds.ExtremalBound(added=added):
            more = f"with {format_count(len(added), 'more function')}, " if added else ""
            return f"{more}the class is extremal, of VC dimension {value - 1}"
        case bounds.ColoringBound(level=level, colours=colors):
            elements, color_count = format_count(len(colors), "element"), format_count(value, "colour")
            return f"a colouring of the {elements} of level {level} has at most {color_count} on a chain"
    raise TypeError(bound)


# LaTeX


@render_latex.register(ReplicabilityCertificate)
def render_replicability_latex(certificate: ReplicabilityCertificate) -> str:
    task, lower, upper = certificate.task, certificate.evidence.lower, certificate.evidence.upper
    table, given = task.table, certificate.input.outputs
    setting = WitnessSetting(table, task.outputs, literal=False)

    def typeset_function(positives: Function) -> str:
        names = [typeset_name(table.points[point]) for point in positives]
        return rf"$\{{${format_list(names, _MAX_LISTED_NAMES)}$\}}$" if names else r"$\emptyset$"

    color_counts = sorted(Counter(upper.colours).items()) if isinstance(upper, bounds.ColoringBound) else []
    return render_template(
        "replicability",
        certificate=certificate.summary(),
        lower=_export_bound(lower),
        upper=_export_bound(upper),
        LR=typeset_list_number(certificate.outputs),
        concept_count=len(table.concepts),
        threshold_order=upper.sort_concepts(task) if isinstance(upper, bounds.ThresholdBound) else (),
        classes=[typeset_class(table), *([typeset_class(given, r"\mathcal{F}")] if given else [])],
        outputs=typeset_outputs(setting),
        subscript=LATEX_SUBSCRIPTS[certificate.outputs],
        witness=typeset_witness_definition() + "\n" + typeset_witness_proof(setting, lower.witness)
        if isinstance(lower, bounds.WitnessBound)
        else "",
        color_counts=abridge_rows(color_counts),
        typeset_function=typeset_function,
        typeset_concepts=lambda indices: format_list(
            [typeset_name(table.names[h]) for h in indices], _MAX_LISTED_NAMES
        ),
        typeset_name=typeset_name,
        typeset_example=typeset_example,
        abridge_rows=abridge_rows,
    )


def _export_bound(bound: bounds.ListBound) -> dict[str, object]:
    """The serialized fields of `bound`, and its main theorem."""
    return {**to_builtins(bound), "cited": bound.cited, "theorem": bound.theorems[0].name}


# Notebook


@render_notebook.register(ReplicabilityCertificate)
def render_replicability_notebook(certificate: ReplicabilityCertificate) -> Iterator[str]:
    yield typeset_interval(typeset_list_number(certificate.outputs), certificate.lower, certificate.upper)
