"""Uniform stability: certified generalization bounds, and finite models on which to try such statements."""

lazy from exactstab.stability.algorithms import (
    DescentWithRates,
    FullBatchDescent,
    PrivatePrediction,
    RegularisedERM,
    SGDWithReplacement,
    ShuffledSGD,
    StronglyConvexERM,
)
lazy from exactstab.stability.bounds import Bounds, bound
lazy from exactstab.stability.finite import AdaptiveClamp, FiniteModel, GradientDescent, Law
lazy from exactstab.stability.recursion import Recursion
lazy from exactstab.stability.schedules import Blocks, CyclicBlocks, McDiarmid, RangeReduction, WithinRange

__all__ = [
    "AdaptiveClamp",
    "Blocks",
    "Bounds",
    "CyclicBlocks",
    "DescentWithRates",
    "FiniteModel",
    "FullBatchDescent",
    "GradientDescent",
    "Law",
    "McDiarmid",
    "PrivatePrediction",
    "RangeReduction",
    "Recursion",
    "RegularisedERM",
    "SGDWithReplacement",
    "ShuffledSGD",
    "StronglyConvexERM",
    "WithinRange",
    "bound",
]
