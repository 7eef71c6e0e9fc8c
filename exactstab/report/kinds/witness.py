"""Reports on a largest instability witness, with the parts that other kinds reuse."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

lazy from rich.console import Group, RenderableType
lazy from rich.padding import Padding
lazy from rich.table import Table
lazy from rich.text import Text

from exactstab.kernel.classes.table import Example, Label
from exactstab.kernel.classes.witness import (
    ExampleMultiset,
    PairsCertificate,
    Tree,
    Witness,
    WitnessBounds,
    WitnessCertificate,
    WitnessSetting,
)
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.formatting import TEXT_SUBSCRIPTS, abridge_rows, format_example, format_list, format_pairs
lazy from exactstab.report.latex.classes import (
    LATEX_SUBSCRIPTS,
    MAX_WRAPPED_LENGTH,
    typeset_class,
    typeset_example,
    typeset_interval,
    typeset_list_number,
    typeset_name,
)
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.terminal.classes import render_class_headers
lazy from exactstab.report.terminal.text import escape_text

_MAX_LEAVES = 32
_MAX_PICK_LENGTH = 16
_LINE_WIDTH = 76  # characters, roughly


def _get_outputs(setting: WitnessSetting) -> str:
    return "all" if setting.outputs is None else "proper" if setting.proper else "given"


def describe_upper_bound(setting: WitnessSetting, bounds: WitnessBounds) -> str:
    if bounds.evidence.star_bound:
        return "the hollow star number"
    return "counting" if bounds.upper >= setting.counting_bound else "exhaustive search"


def partition_outputs(setting: WitnessSetting, anchor: Example, plus: tuple[Example, ...]) -> list[list[str]]:
    """The named outputs that condition (2) covers, by the index of the first plus that they misclassify, or 0."""
    table = setting.outputs or setting.table
    anchored = ExampleMultiset(table, [] if setting.literal else [anchor])
    numbered = [(j, table.get_point_index(name), label) for j, (name, label) in enumerate(plus, 1)]
    negative = {point: j for j, point, label in reversed(numbered) if label == "-"}
    positive = [(j, point) for j, point, label in numbered if label == "+"]
    parts: list[list[str]] = [[] for _ in range(len(plus) + 1)]
    for output in filter(anchored.is_consistent, range(len(table.concepts))):
        points = set(table.concepts[output])
        errors = [*map(negative.get, points), next((j for j, point in positive if point not in points), None)]
        parts[min(filter(None, errors), default=0)].append(table.names[output])
    return parts


def _iterate_leaves(tree: Tree) -> Iterator[tuple[dict[int, Label], int]]:
    """The picks above each leaf, and its concept."""
    pending: list[dict[int, Label]] = [{}]
    for kind, number in tree:
        picks = pending.pop()
        if kind == "pair":
            pending += [picks | {number: "+"}, picks | {number: "-"}]
        else:
            yield picks, number


# Terminal


@render_terminal.register(WitnessCertificate)
def render_witness_terminal(certificate: WitnessCertificate, *, in_full: bool) -> Group:
    setting, lower, upper = certificate.setting, certificate.lower, certificate.upper
    size = f"size {lower}" if certificate.settled else f"size between {lower} and {upper} (left open)"
    return Group(
        render_witness_header(certificate, in_full=in_full),
        Text(f"Largest {setting.noun}: {size}.", "bold"),
        Text(f"None is larger than {upper}, by {describe_upper_bound(setting, certificate.bounds)}."),
        Text(f"The witness below gives {describe_consequence(setting, lower)}."),
        Text(),
        render_pairs(setting, certificate.anchor, certificate.plus, certificate.minus, with_partition=True),
    )


def render_witness_header(certificate: PairsCertificate, *, in_full: bool) -> RenderableType:
    """The class, the outputs and the reading of the definition."""
    literal = [Text("Condition (2) is read literally, without the anchor.")] if certificate.literal else []
    return Group(render_class_headers(certificate.input, certificate.outputs, in_full=in_full), *literal, Text())


def describe_consequence(setting: WitnessSetting, size: int) -> str:
    """What a witness proves (Proposition 9), such as `rho_p <= 1/3 and LR_p >= 3`."""
    subscript = TEXT_SUBSCRIPTS[_get_outputs(setting)]
    return f"rho{subscript} <= {Fraction(1, size + 1)} and LR{subscript} >= {size + 1}"


def summarize_witness(witness: Witness, max_pairs: int = 3) -> str:
    """One line with the anchor and the first few pairs, to be printed with `escape_text`."""
    first = format_pairs(witness.plus[:max_pairs], witness.minus[:max_pairs])
    more = ["..."] if witness.size > max_pairs else []
    return f"anchor {format_example(witness.anchor)}; " + (f"pairs {', '.join(first + more)}" if first else "no pairs")


def render_pairs(
    setting: WitnessSetting,
    anchor: Example,
    plus: tuple[Example, ...],
    minus: tuple[Example, ...],
    *,
    with_partition: bool,
) -> RenderableType:
    """The anchor and the pairs and, if `with_partition`, the partition F_0, ..., F_k beside them."""
    lines: list[RenderableType] = [escape_text(f"Anchor: {format_example(anchor)}")]
    rows = [[str(j), format_example(p), format_example(m)] for j, (p, m) in enumerate(zip(plus, minus, strict=True), 1)]
    headers = ["j", "plus", "minus"]
    if with_partition:
        headers.append("F_j" if setting.outputs else "concepts in F_j")
        members = (format_list(part, 4) for part in partition_outputs(setting, anchor, plus))
        rows = [[*row, part] for row, part in zip([["0", "", ""], *rows], members, strict=True)]
    if rows:
        table = Table(box=None, pad_edge=False)
        for header in headers:
            table.add_column(header, justify="right" if header == "j" else "left", overflow="fold")
        for row in abridge_rows(rows):
            table.add_row(*map(escape_text, row or ["..."]))
        lines.append(Padding.indent(table, 2))
    if with_partition:
        among = "the outputs" if setting.literal else "the outputs that agree with the anchor"
        lines.append(Text(f"Of {among}, F_j errs first on plus j, and F_0 errs on every minus."))
    return Group(*lines)


# LaTeX


@render_latex.register(WitnessCertificate)
def render_witness_latex(certificate: WitnessCertificate) -> str:
    title = f"\\section*{{The largest {certificate.setting.noun}}}\n"
    body = typeset_witness_header(certificate) + typeset_witness_proposition(certificate.setting, certificate.bounds)
    return title + body


def typeset_witness_header(certificate: PairsCertificate) -> str:
    """The class, its outputs if they are another class, and the definition."""
    classes = certificate.input
    outputs = [] if classes.outputs is None else [typeset_class(classes.outputs, r"\mathcal{F}")]
    return "\n".join(
        [typeset_class(classes.concepts), *outputs, typeset_witness_definition(literal=certificate.literal)]
    )


def typeset_witness_definition(*, literal: bool = False) -> str:
    """What a witness is and what it proves. A document needs it once, before any `typeset_witness_proposition`."""
    return render_template("witness_definition", literal=literal)


def typeset_witness_proposition(setting: WitnessSetting, bounds: WitnessBounds) -> str:
    """The size of a largest witness as a proposition with its proof. It has no heading of its own."""
    star_bound = bounds.evidence.star_bound
    return render_template(
        "witness",
        lower=bounds.lower,
        upper=bounds.upper,
        star_bound=star_bound and (len(star_bound.star.examples), star_bound.anchored, star_bound.upper),
        all_outputs=setting.outputs is None,
        outputs=typeset_outputs(setting),
        consequence=typeset_consequence(setting, bounds.lower),
        proof=typeset_witness_proof(setting, bounds.evidence),
        by_counting=describe_upper_bound(setting, bounds) == "counting",
        points=len(setting.table.points),
    )


def typeset_outputs(setting: WitnessSetting) -> str:
    if setting.outputs is None:
        return r"with all functions as the outputs $\mathcal{F}$"
    return r"with the outputs $\mathcal{F} = \mathcal{H}$" if setting.proper else r"with the outputs $\mathcal{F}$"


def typeset_consequence(setting: WitnessSetting, size: int) -> str:
    outputs, stability = _get_outputs(setting), Fraction(1, size + 1)
    list_number = typeset_list_number(outputs)
    return rf"$\rho{LATEX_SUBSCRIPTS[outputs]}(\mathcal{{H}}) \le {stability}$ and ${list_number} \ge {size + 1}$"


def typeset_witness_proof(setting: WitnessSetting, witness: Witness) -> str:
    """The anchor, the pairs with the partition, and the concepts that realize the picks."""
    size = witness.size
    members = partition_outputs(setting, witness.anchor, witness.plus)
    parts = [format_list([typeset_name(member, MAX_WRAPPED_LENGTH) for member in part], 3) for part in members]
    heading = r"$\mathcal{F}_j$" if setting.outputs else r"$\mathcal{F}_j \cap \mathcal{H}$"
    count = (len(witness.tree) + 1) // 2
    leaves = islice(_iterate_leaves(witness.tree), _MAX_LEAVES if size <= _MAX_PICK_LENGTH else 0)
    picks = [
        ([picks.get(pair, r"\ast") for pair in range(size)], typeset_name(setting.table.names[concept]))
        for picks, concept in leaves
    ]
    return render_template(
        "witness_proof",
        literal=setting.literal,
        size=size,
        anchor=typeset_example(witness.anchor, MAX_WRAPPED_LENGTH),
        pairs=typeset_pairs(witness.plus, witness.minus, heading, parts),
        count=count,
        picks=picks,
        columns=2 if len(picks) > 8 >= size and all(len(concept) < 12 for _, concept in picks) else 1,
    )


def typeset_pairs(plus: Sequence[Example], minus: Sequence[Example], heading: str, cells: Sequence[str]) -> str:
    """A table of the pairs, with the cells in a last column. If `cells` has one more entry, that is row 0."""
    columns = [[typeset_example(given, MAX_WRAPPED_LENGTH) for given in side] for side in (plus, minus)]
    if len(cells) > len(plus):
        columns = [["", *column] for column in columns]
    if cells:
        columns.append([*cells])
    numbers = range(len(plus) + 1 - len(columns[0]), len(plus) + 1)
    wide = sum(max(map(len, column), default=0) for column in columns) > _LINE_WIDTH
    rows = abridge_rows([*zip(numbers, *columns, strict=True)])
    return render_template("witness_pairs", rows=rows, last=heading if cells else "", wide=wide)


# Notebook


@render_notebook.register(WitnessCertificate)
def render_witness_notebook(certificate: WitnessCertificate) -> Iterator[str]:
    setting = certificate.setting
    yield typeset_interval(rf"\text{{Largest {setting.noun}}}", certificate.lower, certificate.upper)
    yield f"Hence {typeset_consequence(setting, certificate.lower)}."
