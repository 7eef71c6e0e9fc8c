"""z3, cvc5 and sympy, each asked whether a claim follows from its hypotheses."""

from collections.abc import Callable

lazy import cvc5
lazy import sympy
lazy import z3

from exactstab.kernel.logic.terms import Term, fold_term, get_integer_value
from exactstab.syntax import read_statement

_STATUS = {"unsat": "proved", "sat": "refuted"}


class _SmtScript:
    """SMT-LIB for the hypotheses and the negated claim. Each exp and log comes with its tangent line."""

    def __init__(self, claim: str, given: list[str], integers: list[str], has_log: bool) -> None:
        self._integers, self._has_log = integers, has_log
        self._lines: list[str] = []
        self._written: dict[Term, str] = {}
        statement = read_statement(claim, given, ())
        for hypothesis in statement.hypotheses:
            self._add_assertion(fold_term(hypothesis, self._write_cached))
        self._add_assertion(
            f"(not (and true {' '.join(fold_term(part, self._write_cached) for part in statement.conclusions)}))"
        )
        self.text = "\n".join(self._lines)

    def _add_assertion(self, formula: str) -> None:
        self._lines.append(f"(assert {formula})")

    def _declare_variable(self, sort: str = "Real") -> str:
        name = f"v{len(self._lines)}"
        self._lines.append(f"(declare-const {name} {sort})")
        return name if sort == "Real" else f"(to_real {name})"

    def _write_cached(self, term: Term, args: list[str]) -> str:
        if term not in self._written:
            self._written[term] = self._write_term(term, args)
        return self._written[term]

    def _write_term(self, term: Term, args: list[str]) -> str:
        if term.value is not None:
            size = f"{abs(term.value.p)}.0" if term.value.q == 1 else f"(/ {abs(term.value.p)}.0 {term.value.q}.0)"
            return size if term.value >= 0 else f"(- {size})"
        match term.op, args:
            case "variable", _:
                return self._declare_variable("Int" if term.label in self._integers else "Real")
            case "inv", [x]:
                return f"(/ 1.0 {x})"
            case "exp", [x]:
                return self._write_exp(x)
            case "log", [x]:
                return self._write_log(x)
            case "pow", [x, y]:
                return self._write_power(term.args[1], x, y)
            case "abs", [x]:
                return f"(ite (>= {x} 0.0) {x} (- {x}))"
            case "min" | "max", [x, y]:
                return f"(ite ({'<' if term.op == 'min' else '>'} {x} {y}) {x} {y})"
            case "floor", [x]:
                self._add_assertion(f"(and (<= {(k := self._declare_variable('Int'))} {x}) (< {x} (+ {k} 1.0)))")
                return k
        return f"({term.op} {' '.join(args)})"

    def _write_exp(self, x: str) -> str:
        self._add_assertion(f"(<= (+ 1.0 {x}) (exp {x}))")
        return f"(exp {x})"

    def _write_log(self, x: str) -> str:
        y = f"(log {x})" if self._has_log else self._declare_variable()
        self._add_assertion(f"(and (< 0.0 {x}) (<= {y} (- {x} 1.0)){'' if self._has_log else f' (= (exp {y}) {x})'})")
        return y

    def _write_power(self, exponent: Term, x: str, y: str) -> str:
        if exponent.value is None:
            return self._write_exp(f"(* {y} {self._write_log(x)})")
        if get_integer_value(exponent) is None:
            root = self._declare_variable()
            self._add_assertion(f"(and (<= 0.0 {root}) (= {x} (* 1.0{f' {root}' * int(exponent.value.q)})))")
            x = root
        power = f"(* 1.0 1.0{f' {x}' * abs(int(exponent.value.p))})"
        return power if exponent.value >= 0 else f"(/ 1.0 {power})"


def ask_z3(claim: str, given: list[str], integers: list[str]) -> str:
    solver = z3.Solver()
    solver.from_string(_SmtScript(claim, given, integers, has_log=True).text)
    return _STATUS.get(str(solver.check()), "unknown")


def ask_cvc5(claim: str, given: list[str], integers: list[str]) -> str:
    script = _SmtScript(claim, given, integers, has_log=False).text
    solver = cvc5.Solver(cvc5.TermManager())
    for option in ["nl-ext-tplanes"] if "(exp " in script else ["nl-cov", "nl-cov-force"]:
        solver.setOption(option, "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL){script}", "claim")
    try:
        while not (command := parser.nextCommand()).isNull():
            command.invoke(solver, parser.getSymbolManager())
        return _STATUS.get(str(solver.checkSat()), "unknown")
    except RuntimeError:
        return "unknown"


def ask_sympy(claim: str, given: list[str], integers: list[str]) -> str:
    operations = {"+": sympy.Add, "*": sympy.Mul, "pow": sympy.Pow, "inv": lambda x: 1 / x, "not": sympy.Not}
    operations |= {"<": sympy.Lt, "<=": sympy.Le, "=": sympy.Eq, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}

    def convert_term(term: Term, args: list[object]) -> object:
        if term.op == "variable":
            return sympy.Symbol(term.label, real=True, integer=term.label in integers or None)
        return (
            sympy.Rational(term.label)
            if term.op == "number"
            else (operations.get(term.op) or getattr(sympy, term.op))(*args)
        )

    statement = read_statement(claim, given, ())
    goal, known = (
        sympy.And(*(fold_term(f, convert_term) for f in part)) for part in (statement.conclusions, statement.hypotheses)
    )
    try:
        return {True: "proved", False: "refuted", None: "unknown"}[sympy.ask(goal, known)]
    except TypeError, ValueError:
        return "unknown"


PEERS: dict[str, Callable[[str, list[str], list[str]], str]] = {"z3": ask_z3, "cvc5": ask_cvc5, "sympy": ask_sympy}
