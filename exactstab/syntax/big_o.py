"""Translation of a claim in big-O notation into an inequality with an unknown constant."""

from itertools import chain, count

from exactstab.errors import InputError
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Op, le, make_term, sum_term, variable
from exactstab.syntax.symbol_table import BIG_O


def expand_big_o(statement: Statement) -> tuple[Statement, str] | None:
    """Return the statement with an explicit constant c, and the name of c; or None if it has no O(...).

    f = a + O(g) becomes abs(f - a) <= c*abs(g), and f <= a + O(g) becomes f - a <= c*abs(g).
    """
    if BIG_O not in collect_function_names(statement.formulas):
        return None
    claim, *other_claims = statement.conclusions
    left, right = claim.args if claim.op in (Op.EQ, Op.LE) else (claim, claim)
    *other_summands, last = right.args if right.op == Op.ADD else [right]
    if (
        other_claims
        or last.op != Op.APPLY
        or collect_function_names([*statement.hypotheses, left, *other_summands, *last.args])
    ):
        raise InputError("O(...) may stand once, at the end of a single claim: f = O(g), f <= O(g) or f = a + O(g).")
    names = chain("cC", (f"c_{serial}" for serial in count(1)))
    symbol = next(name for name in names if name not in statement.variables)
    excess = left - sum_term(other_summands) if other_summands else left
    bound = variable(symbol) * make_term(Op.ABS, *last.args)
    return Statement(
        statement.hypotheses, (le(make_term(Op.ABS, excess) if claim.op == Op.EQ else excess, bound),)
    ), symbol
