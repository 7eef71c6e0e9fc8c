"""The table of operators."""

from exactstab.prover.operators import absolute, arithmetic, exp, extrema, floor, log, pi, power

OPERATORS = frozendict(
    (operator.op, operator)
    for module in (absolute, arithmetic, exp, extrema, floor, log, pi, power)
    for operator in module.OPERATORS
)
