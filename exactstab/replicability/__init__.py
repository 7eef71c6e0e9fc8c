"""Replicability of learning a finite class. Each part is loaded on first use."""

lazy from exactstab.replicability import learners
lazy from exactstab.replicability.hard import HardDistribution, find_hard_distribution
lazy from exactstab.replicability.lists.number import ListReplicability, list_replicability
lazy from exactstab.replicability.witnesses.check import WitnessCheck, check_witness
lazy from exactstab.replicability.witnesses.largest import LargestWitness, find_witness

__all__ = [
    "HardDistribution",
    "LargestWitness",
    "ListReplicability",
    "WitnessCheck",
    "check_witness",
    "find_hard_distribution",
    "find_witness",
    "learners",
    "list_replicability",
]
