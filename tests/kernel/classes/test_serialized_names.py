"""The JSON tags and keys of format 1. Pin one with `tag=` or `msgspec.field(name=...)` before renaming it."""

from msgspec import inspect

from exactstab.kernel.classes.analysis import AnalysisCertificate
from exactstab.kernel.classes.hard import HardCertificate
from exactstab.kernel.classes.replicability import ReplicabilityCertificate
from exactstab.kernel.classes.witness import WitnessCertificate
from exactstab.kernel.classes.witness_check import WitnessCheckCertificate

FORMAT_1_RECORDS = [
    "anchor plus minus tree symmetries star_bound",
    "by cited",
    "by=chains",
    "by=colouring closed_in level palette colours",
    "by=concepts",
    "by=extremal added",
    "by=filling points samples",
    "by=half",
    "by=intersections centre",
    "by=points",
    "by=radius centre",
    "by=sphere concepts",
    "by=thresholds",
    "by=witness witness",
    "concepts learner anchor plus minus",
    "concepts outputs",
    "hardest sets",
    "hypothesis pair",
    "images flipped",
    "kind=analysis format concepts points results input evidence",
    "kind=hard format outcome size n eps tolerance top error t distribution law seconds input evidence",
    "kind=replicability format outputs lower upper rho lower_reason upper_reason seconds input evidence",
    "kind=witness format outputs literal anchor plus minus input lower upper seconds evidence",
    "kind=witness_check format outputs literal anchor plus minus input status size unrealizable_pick stray evidence",
    "lotteries chosen",
    "lower upper",
    "lower upper evidence",
    "lower upper seconds",
    "points names concepts source repeats",
    "positive probability loss",
    "star anchored",
    "symmetries examples concepts",
    "symmetries examples concepts centre",
    "symmetries points concepts",
    "tree",
    "tree symmetries star_bound",
    "vc littlestone hollow_star witness proper_witness dual_vc star teaching",
]


def generate_records(node):
    """Yield the set of the tag and the keys of each record type that is reachable from `node`."""
    if isinstance(node, inspect.StructType):
        tag = [f"{node.tag_field}={node.tag}"] if node.tag else []
        yield {*tag, *(field.encode_name for field in node.fields)}
    for child in (
        node if isinstance(node, tuple) else (getattr(node, name) for name in getattr(node, "__struct_fields__", ()))
    ):
        yield from generate_records(child)


def test_each_record_of_format_1_keeps_its_tag_and_keys():
    root = (
        AnalysisCertificate | HardCertificate | ReplicabilityCertificate | WitnessCertificate | WitnessCheckCertificate
    )
    records = [*generate_records(inspect.type_info(root))]
    assert [names for names in FORMAT_1_RECORDS if not any({*names.split()} <= record for record in records)] == []
