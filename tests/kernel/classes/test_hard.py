import pytest
from msgspec.structs import replace

from exactstab import Rejected, families, find_hard_distribution, find_witness
from exactstab.replicability.learners import CubeLearner


@pytest.fixture(scope="module")
def certificate():
    H = families.cube(2)
    return find_hard_distribution(CubeLearner(H, eps="1/10"), find_witness(H), n=10, eps="1/10").certificate


def test_a_repeated_example_is_rejected(certificate):
    with pytest.raises(Rejected, match="the distribution repeats an example: duplicate="):
        replace(certificate, distribution=2 * certificate.distribution).replay_evidence(0)


def test_a_repeated_output_is_rejected(certificate):
    with pytest.raises(Rejected, match="the law repeats an output: duplicate="):
        replace(certificate, law=2 * certificate.law).replay_evidence(0)


@pytest.mark.parametrize("probability", ["0", "-1/2"])
def test_a_probability_that_is_not_positive_is_rejected(certificate, probability):
    first, *others = certificate.law
    with pytest.raises(Rejected, match=rf"not positive: law\[0\].probability={probability}"):
        replace(certificate, law=(replace(first, probability=probability), *others)).replay_evidence(0)
