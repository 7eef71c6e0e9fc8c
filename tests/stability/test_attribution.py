"""A bound that is true may still be stated under a name that is not its own."""

import json
from functools import cache

import msgspec
import pytest

from exactstab import Rejected, Theory, bound, families, vc_dimension
from exactstab.kernel.bound import get_statement_name
from exactstab.kernel.decoding import decode_certificate


@cache
def saved():
    return msgspec.json.encode(bound(100, "1/n", 0.01).certificate)


def replay_certificate(certificate):
    return decode_certificate(json.dumps(certificate).encode()).replay_evidence(0)


@pytest.mark.parametrize(("name", "other"), [("paper", "variance"), ("bousquet_elisseeff", "blocks")])
def test_a_bound_may_not_take_the_value_of_another(name, other):
    certificate = json.loads(saved())
    certificate["bounds"][name] = certificate["bounds"][other]
    with pytest.raises(Rejected, match=f"`{name}` is not what any proved statement says"):
        replay_certificate(certificate)


def test_a_bound_may_not_take_the_proof_of_another():
    certificate = json.loads(saved())
    bounds, statements = certificate["bounds"], certificate["evidence"]["statements"]
    bounds["paper"], bounds["variance"] = bounds["variance"], bounds["paper"]
    exchanged = {
        get_statement_name("paper"): get_statement_name("variance"),
        get_statement_name("variance"): get_statement_name("paper"),
    }
    for statement in statements:
        statement["name"] = exchanged.get(statement["name"], statement["name"])
    with pytest.raises(Rejected, match="`paper` has another source"):
        replay_certificate(certificate)


@pytest.mark.parametrize("name", ["paper", "variance"])
def test_a_bound_within_its_range_may_not_be_left_out(name):
    certificate = json.loads(saved())
    del certificate["bounds"][name]
    with pytest.raises(Rejected, match="left out within its range"):
        replay_certificate(certificate)


@pytest.mark.parametrize(
    "state",
    [
        lambda paper: paper.tested("Test", "So.", on=[1], over="one")(bool),
        lambda paper: paper.erratum("Erratum", "k >= 9", on={"k": vc_dimension(families.cube(1))}),
    ],
    ids=["test", "erratum"],
)
def test_the_evidence_holds_nothing_that_is_not_replayed(state):
    state(paper := Theory("Example"))
    certificate, script = json.loads(saved()), msgspec.to_builtins(paper.check().certificate)
    certificate["evidence"]["statements"] += script["input"]
    certificate["evidence"]["proofs"] += script["evidence"]
    with pytest.raises(Rejected, match="no proved or assumed formula"):
        replay_certificate(certificate)
