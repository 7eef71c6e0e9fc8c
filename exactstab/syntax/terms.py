"""The parser of terms. Ambiguous input raises `InputError` with the unambiguous spellings."""

import re
from collections.abc import Callable

from exactstab.kernel.logic.recursion import binomial, factorial
from exactstab.kernel.logic.terms import (
    PI,
    Op,
    Term,
    exp,
    get_integer_value,
    log,
    make_term,
    number,
    product_term,
    sum_term,
    variable,
)
from exactstab.syntax.brackets import check_arguments, check_grouping
from exactstab.syntax.cursor import Cursor
from exactstab.syntax.identifiers import Spellings
from exactstab.syntax.joined_names import has_joined_index, has_subscript_index
from exactstab.syntax.lexer import BRACKETS, GAP, OPERAND_STARTS, WIDE_SPACE, Token
from exactstab.syntax.name_checks import ARGUMENT_BRACKETS, check_application, check_operand
from exactstab.syntax.symbol_table import (
    BIG_O,
    EULER,
    FUNCTIONS,
    RELATIONS,
    SERIES,
    SymbolTable,
    build_root,
    divide_factors,
    parse_decimal,
)

MAX_NESTING = 50
MAX_DIGITS = 10_000

_BRACKET_FUNCTIONS = {"|": "abs", "⟦": "abs", "⌊": "floor", "⌈": "ceil"}
_GROUPS = ("(", "[", "{", "\\{")
_BIG_O_NAMES = (BIG_O, "O_cal")
_UNEXPECTED_IN_BRACKETS = {
    ",": "A tuple, or an undeclared function of several arguments, is not supported. Let a variable stand for "
    "its value, or declare the function in a script. For a binomial coefficient, write binom(n, k).",
    **dict.fromkeys(
        RELATIONS,
        "A comparison in brackets is not supported. Give a condition as a hypothesis, without the brackets. "
        "Let a variable stand for an indicator or a probability.",
    ),
}


class TermParser(Cursor):
    """A recursive-descent parser of sums, products, powers and operands."""

    def __init__(self, text: str, symbol_table: SymbolTable, spellings: Spellings) -> None:
        super().__init__(text, spellings)
        self._symbol_table = symbol_table
        self._last_power: tuple[Token, Term | None] | None = None  # of the last power: its name and exponent
        self.detached_token: Token | None = None
        """The last top-level factor or minus after whitespace wide enough to separate two formulas."""
        self.named_terms: set[Term] = set()
        """The terms that were written as a name, with or without arguments."""
        self._nesting_stack: list[str] = []  # the open brackets and constructs, innermost last
        self._unbracketed_indices: dict[str, Token] = {}  # the indices of sums without a closing bracket

    def expect_end(self, terms: list[Term]) -> None:
        self.expect_token("an operator or the end", "end")
        for index, token in self._unbracketed_indices.items():
            if any(index in term.variables for term in terms):
                self.reject_token(
                    token,
                    f"The index {index} also stands outside its {token.text}. "
                    "Put brackets around all that it runs over, or rename the index.",
                )

    def _parse_nested(self, construct: str, parse: Callable[[], Term]) -> Term:
        if len(self._nesting_stack) >= MAX_NESTING:
            self.reject_token(self.next, f"The formula is nested more than {MAX_NESTING} deep, the limit. Split it.")
        self._nesting_stack.append(construct)
        term = parse()
        self._nesting_stack.pop()
        return term

    def _parse_enclosed(self, bracket: str = "(") -> Term:
        return self._parse_nested(bracket, self.parse_sum)

    def _expect_closing(self, opening: Token) -> None:
        self.expect_token(f"the bracket that closes '{opening.text}'", BRACKETS[opening.kind])

    # Arithmetic

    def parse_sum(self) -> Term:
        summands = list[Term]()
        while self.next.kind in ("+", "-") or not summands:
            if summands and not self._nesting_stack and self.next.kind == "-" and GAP.search(self.skipped_text):
                self.detached_token = self.next
            sign = self.accept_token("+", "-")
            term = product_term(self._parse_factors())
            summands.append(-term if sign and sign.kind == "-" else term)
        return sum_term(summands)

    def _is_at_operand(self) -> bool:
        kind = self.next.kind
        is_closing_bar = (
            kind == "|" and next((what for what in reversed(self._nesting_stack) if what in BRACKETS), "") == "|"
        )
        return kind in OPERAND_STARTS and not is_closing_bar

    def _parse_factors(self) -> list[Term]:
        factors, is_divided = [self._parse_signed()], False
        while True:
            if self.accept_token("*"):
                factors, is_divided = [*factors, self._parse_signed()], False
            elif self.accept_token("/"):
                factors, is_divided = divide_factors(factors, self._parse_signed()), True
            elif not self._is_at_operand():
                return factors
            elif is_divided:
                self.reject_token(self.next, "This could stand above or below the slash. Write a/(b*c), or a/b*c.")
            else:
                factors.append(self._parse_adjacent_factor(factors[-1]))

    def _parse_adjacent_factor(self, factor: Term) -> Term:
        """Parse the operand that multiplies `factor` by juxtaposition."""
        last, token = self.last, self.next
        if token.kind == "number" and (last.kind == "number" or self.get_token(1).kind != "^"):
            self.reject_token(token, "An operator is missing before this number. Write * for a product.")
        if last.kind == "|" and token.kind != "|" and sum(ahead.kind == "|" for ahead in self.peek_tokens()) > 1:
            self.reject_token(last, "This bar could open or close. Write abs(...), or put * after it.")
        is_detached = (
            WIDE_SPACE.search(self.skipped_text) if self.is_latex else self.skipped_text and token.kind != "function"
        )
        if is_detached and not self._nesting_stack:
            self.detached_token = token
        if not self.is_latex:
            self._check_juxtaposition(factor)
        base, following = self._last_power, self._parse_power()
        if token.kind == "frac" and get_integer_value(factor) is not None and following.value is not None:
            self.reject_token(token, "This could be a mixed number or a product. Write + or \\cdot before it.")
        if base and token.kind in ARGUMENT_BRACKETS:
            check_application(self, *base, token, following)
        return following

    def _check_juxtaposition(self, factor: Term) -> None:
        """In plain text, sin x is no product, and e^2x could be either."""
        last, token = self.last, self.next
        stems = [self.text[t.start : t.end].split("_")[0] for t in (last, token) if t.kind == "name"]
        if len(stems) == 2 and max(map(len, stems)) > 1:
            self.reject_token(last, f"{last.text} is not a known function. For a product, put * before {token.text}.")
        if factor.op in (Op.POW, Op.EXP) and not self.skipped_text and last.kind in ("number", "name"):
            self.reject_token(token, "This could stand in the exponent or after it. Write a^(b*c), or a^b*c.")

    def _parse_signed(self) -> Term:
        if sign := self.accept_token("+", "-"):
            term = self._parse_nested("sign", self._parse_signed)
            return -term if sign.kind == "-" else term
        return self._parse_power()

    def _parse_power(self) -> Term:
        """Parse an operand, with its factorial and its exponent."""
        first, base = self.next, self._parse_operand()
        is_name = first.kind == "name" and self.last is first and self.next.kind != "!"
        if factorial_token := self.accept_token("!"):
            if self.next.kind == "!" or first.kind == "function":
                self.reject_token(factorial_token, "This factorial could be read in two ways. Write factorial(...).")
            base = factorial(base)
        if not (caret := self.accept_token("^")):
            self._last_power = (first, None) if is_name else None
            return base
        if self.is_latex and first.kind == "function" and first.text not in ("sqrt", "min", "max", "factorial"):
            self.reject_token(caret, "This could raise the argument or the value. Write \\log(x^2), or (\\log x)^2.")
        if first.kind == "name" and base is not EULER and self._is_at_bracketed_script():
            self.reject_token(caret, "This could be an index or a power. Rename the variable, or drop the brackets.")
        is_signed = self.next.kind == "-"
        exponent = self._parse_script()
        if is_signed and self.next.kind == "/" and not self.skipped_text and self.last.kind != ")":
            self.reject_token(self.next, "The slash could be in the exponent or after it. Use brackets.")
        self._last_power = (first, exponent) if is_name and base is not EULER else None
        if not self.is_latex and self.last.kind == "!":
            self.reject_token(caret, "The factorial could be of the exponent or of the power. Use brackets.")
        return exp(exponent) if base is EULER else base**exponent

    def _is_at_bracketed_script(self) -> bool:
        """Whether a parenthesized superscript follows, as in w^{(t+1)}."""
        kinds = (token.kind for token in self.peek_tokens(40))
        return bool(re.match(r"\{\([^(){}]*\)\}", "".join(kinds)))

    def _parse_script(self) -> Term:
        """Parse an exponent, a limit, or the base of a log."""
        token = self.next
        if not self.is_latex:
            if token.kind == "number" and "e" in token.text.lower():
                self.reject_token(token, "This could be a power of ten or a multiple of e. Use brackets.")
            return self._parse_nested("exponent", self._parse_signed)
        if re.match(r"[0-9.]{2}|.+_", self.text[token.start : token.end]) or token.kind == "-":
            self.reject_token(
                token, "LaTeX raises or lowers only one character here. Put braces around all that is meant."
            )
        return self._parse_latex_argument()

    def _parse_latex_argument(self) -> Term:
        token = self.next
        if token.kind == "number" and len(token.text) > 1:
            if not token.text[:2].isdigit():
                self.reject_token(token, "LaTeX takes only one character here. Put braces around all that is meant.")
            return parse_decimal(self.consume_digit())
        return self._parse_nested("argument", self._parse_operand)

    def _parse_operand(self) -> Term:
        previous = self.last
        token = self.expect_token("a number, a variable or a bracket", *OPERAND_STARTS)
        if token.kind == "number":
            digits, _, exponent = token.text.lower().partition("e")
            if len(digits) > MAX_DIGITS or len(exponent) > 7 or abs(int(exponent or 0)) > MAX_DIGITS:
                self.reject_token(token, f"A number has more than {MAX_DIGITS} digits, the limit. Use a variable.")
            return parse_decimal(token.text)
        if token.kind == "name":
            self.named_terms.add(term := self._parse_name(token))
            return term
        if token.kind == "function":
            return self._parse_nested("function", lambda: self._parse_function(token))
        if token.kind == "frac":
            return product_term(divide_factors([self._parse_latex_argument()], self._parse_latex_argument()))
        if token.kind == "binom":
            return binomial(self._parse_latex_argument(), self._parse_latex_argument())
        inside = self._parse_bracketed(token)
        if previous.text != "sqrt":
            check_grouping(self, previous, token, inside)
        return inside

    def _parse_bracketed(self, opening: Token) -> Term:
        is_doubled = opening.kind == self.next.kind and opening.kind in ("|", "⟦")
        inside = self._parse_enclosed(opening.kind)
        if opening.kind == "{" and self.accept_token("choose"):
            inside = binomial(inside, self._parse_enclosed(opening.kind))
        if opening.kind == "|" and self.next.kind != "|":
            self.reject_token(
                opening,
                "This bar is not closed. Close an absolute value. For divisibility, write n = k*d with an integer k. "
                "Let a variable stand for a conditional probability.",
            )
        if opening.kind in _GROUPS and (message := _UNEXPECTED_IN_BRACKETS.get(self.next.kind)):
            self.reject_token(self.next, message)
        self._expect_closing(opening)
        if is_doubled and inside.op == Op.ABS:
            self.reject_token(opening, "A norm is not supported. Let a variable stand for it.")
        name = _BRACKET_FUNCTIONS.get(opening.kind)
        return FUNCTIONS[name].build(inside) if name else inside

    # Names and functions

    def _parse_name(self, token: Token) -> Term:
        arity = self._symbol_table.get_arity(token.text)
        if arity is not None:
            variables = self._symbol_table.get_free_variables(token.text)
            self.spellings.operand_names |= variables
            self.spellings.plain_text_names |= variables
            return self._symbol_table.apply_symbol(token.text, self.parse_arguments(token, arity) if arity else [])
        if token.text in _BIG_O_NAMES and self.next.kind == "(":
            if not self._symbol_table.allows_big_o:
                self.reject_token(token, "O(...) is for a plain claim of prove. Here, write out a constant.")
            return make_term(Op.APPLY, *self.parse_arguments(token, 1), label=BIG_O)
        check_operand(self, token)
        if not self._symbol_table.is_constant(token.text):
            return variable(token.text)
        self.spellings.constants.add(token.text)
        return PI if token.text == "pi" else EULER

    def parse_arguments(self, function: Token, arity: int | None, optional_count: int = 0) -> list[Term]:
        opening = self.expect_token(f"the arguments of {function.text} in brackets", *_GROUPS)
        args = [self._parse_enclosed()]
        while self.accept_token(","):
            args.append(self._parse_enclosed())
        self._expect_closing(opening)
        if arity and not arity <= len(args) <= arity + optional_count:
            self.reject_token(function, f"{function.text} takes {arity} argument{'s' * (arity > 1)}, not {len(args)}.")
        if function.kind == "function":
            check_arguments(self, function, opening, args)
        return args

    def _parse_function(self, token: Token) -> Term:
        name = token.text
        if name in SERIES:
            return self._parse_series_operator(token) if self.accept_token("_") else self._parse_series_call(token)
        if not (function := FUNCTIONS.get(name)):
            self.reject_token(token, f"{name} is a comparison, not a number. State it on its own.")
        if function.arity != 1:
            return function.build(*self.parse_arguments(token, function.arity))
        if name == "sqrt" and self.text[token.start] == "\\":
            index = self._parse_operand() if self.next.kind == "[" else number(2)
            return build_root(self._parse_latex_argument(), index)
        parse_script = self._parse_script if self.is_latex else self._parse_operand
        base = parse_script() if name == "log" and self.accept_token("_") else None
        power = self._parse_function_power(parse_script) if self.accept_token("^") else None
        if self.next.kind in _GROUPS:
            argument, *bases = self.parse_arguments(token, 1, optional_count=name == "log" and not base)
            base = bases[0] if bases else base
        elif self.text[token.start] == "E":
            self.reject_token(token, "Exp could be an expectation. Write exp(...) for the exponential.")
        else:
            argument = self._parse_bare_argument(name)
        value = function.build(argument)
        value = value / log(base) if base else value
        return value**power if power else value

    def _parse_function_power(self, parse_script: Callable[[], Term]) -> Term:
        token = self.next
        is_bracketed, power = token.kind == "(" or self._is_at_bracketed_script(), parse_script()
        if is_bracketed or power.value == -1:
            self.reject_token(token, "This could be a power, an iterate or an inverse. Write (log(x))^k.")
        return power

    def _parse_bare_argument(self, name: str) -> Term:
        """Parse the n of log n. It ends at a sign, a * or another log; anything else could belong to it."""
        argument = self._parse_power()
        is_divided = self.next.kind == "/"
        following = self.get_token(is_divided)
        is_another_function = following.kind == "function" and following.text.startswith(("log", "ln", "exp"))
        if (self._is_at_operand() or is_divided) and not is_another_function:
            self.reject_token(
                self.next, f"This could be inside the {name} or outside it. Put its argument in brackets."
            )
        return argument

    # Sums and products

    def _parse_series_call(self, token: Token) -> Term:
        """Parse sum(1/k, k, 1, n), sum(1/k, (k, 1, n)) or sum(1/k, k = 1..n)."""
        opening = self.expect_token(f"limits, as in {token.text}(1/k, k, 1, n) or \\sum_{{k=1}}^n", "(")
        start, body = self.next.start, self._parse_enclosed()
        body_text = self.text[start : self.last.end]
        self.expect_token(f"the index and its limits, as in {token.text}(1/k, k, 1, n)", ",")
        inner_opening, index = self.accept_token("("), self._parse_index()
        for name in re.findall(r"(?<![A-Za-z_\\])[A-Za-z][\w']*", "" if self.is_latex else body_text):
            is_name = name in self.spellings.plain_text_names and self._symbol_table.get_arity(name) is None
            if is_name and has_joined_index(name, index):
                self.reject_token(
                    token,
                    f"{name} could be one symbol, or could change with the index {index}. "
                    "Write * for a product, or rename the index.",
                )
        limit_separator = ".." if self.expect_token("the limits", "=", ",").kind == "=" else ","
        low = self._parse_enclosed()
        self.expect_token(f"'{limit_separator}' and the upper limit", limit_separator)
        high = self._parse_upper_limit(self._parse_enclosed)
        for _ in range(1 + bool(inner_opening)):
            self._expect_closing(opening)
        return self._build_series(token, body, index, low, high)

    def _parse_series_operator(self, token: Token) -> Term:
        """Parse \\sum_{k=1}^n, whose body extends to the next + or -."""
        opening, index = self.expect_token("the index, as in {k=1}", "{"), self._parse_index()
        self.expect_token("= and the lower limit", "=")
        low = self._parse_enclosed()
        self._expect_closing(opening)
        self.expect_token("^ and the upper limit", "^")
        high, factors = self._parse_upper_limit(self._parse_script), self._parse_factors()
        if token.text != "sum" and len(factors) > 1 and index not in factors[-1].variables:
            self.reject_token(token, "The last factor could be inside the product or after it. Use brackets.")
        self._unbracketed_indices[index] = token
        return self._build_series(token, product_term(factors), index, low, high)

    def _parse_index(self) -> str:
        token = self.expect_token("the name of the index", "name")
        if self._symbol_table.is_constant(token.text) or self._symbol_table.get_arity(token.text) is not None:
            self.reject_token(token, f"{token.text} already has a meaning. Give the index another name.")
        self.spellings.indices.add(token.text)
        return token.text

    def _parse_upper_limit(self, parse: Callable[[], Term]) -> Term:
        if any(token.kind == "oo" for token in self.peek_tokens(2)):
            self.reject_token(
                self.next, "There are no infinite series. State the claim for the terms up to any integer n."
            )
        return parse()

    def _build_series(self, token: Token, body: Term, index: str, low: Term, high: Term) -> Term:
        for name in sorted(body.variables):
            if has_subscript_index(name, index):
                self.reject_token(
                    token,
                    f"{name} is one variable, which does not change with {index}. "
                    f"In a script, declare a function, and write {name.split('_')[0]}({index}).",
                )
        if index in low.variables | high.variables:
            self.reject_token(token, f"The index {index} also stands in a limit. Give it another name.")
        return SERIES[token.text](body, index, low, high)
