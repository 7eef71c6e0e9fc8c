"""A theory: the names, assumptions, lemmas and errata of one script."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from threading import get_ident
from typing import Any

from msgspec import UNSET

from exactstab.errors import InputError
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.scripts import SEVERITIES, Role, Severity
from exactstab.lemmas.call_sites import get_call_sites
from exactstab.lemmas.citations import Reasons, parse_citations
from exactstab.lemmas.errata import confirm_erratum, confirm_erratum_on_class
from exactstab.lemmas.informal_statements import InformalStatement, TestInstances
from exactstab.lemmas.names import Namespace
from exactstab.lemmas.obligations import is_scalar
from exactstab.lemmas.proof import Proof
from exactstab.lemmas.run_context import get_current_run, record_errors
from exactstab.lemmas.statements import Checks, Lemma
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.scheduler import search_briefly
from exactstab.runtime.files import StrPath
from exactstab.syntax import FormulaReader, Formulas


class Theory:
    """A collection of statements, each checked as it is made.

    Parameters
    ----------
    title : str
        The heading in reports.
    integers : str or list of str
        The integer variables. All others are real.
    constants : str or list of str
        Fixed unknown numbers, such as the c of a cited theorem.
    ranges : formula or list of formulas
        Each is a hypothesis of every statement that has all its variables.
    extends : Theory or list of Theory
        Theories whose declarations this one inherits.

    Raises
    ------
    InputError
        If a declaration cannot be parsed or conflicts with another.

    Examples
    --------
    >>> paper = Theory("Example", ranges="x > 0")
    >>> tangent = paper.lemma("Tangent", "log(x) <= x - 1")
    >>> with paper.lemma("Root", "log(x) <= 2*sqrt(x)") as proof:
    ...     proof.le("2*(sqrt(x) - 1)", by=tangent.at(x="sqrt(x)"))
    >>> proof.status
    'proved'
    """

    def __init__(
        self,
        title: str,
        *,
        integers: object = (),
        constants: object = (),
        ranges: Formulas = (),
        extends: Theory | Sequence[Theory] = (),
    ) -> None:
        self.title, self.path = str(title), get_call_sites()[0].path
        bases = extends if isinstance(extends, Sequence) else [extends]
        if not all(isinstance(base, Theory) for base in bases):
            raise InputError("`extends` takes a Theory, or a list of them. Import it from its script.")
        self._namespace: Namespace = Namespace().merge_declarations(*(base._namespace for base in bases))
        self._namespace.integers += (integer_names := FormulaReader().parse_names(integers))
        for name in FormulaReader().parse_names(constants):
            if name in integer_names:
                raise InputError(f"`integers` is for variables. For the constant, assume() '{name} in Z'.")
            self._namespace.declare_function(name, self, is_constant=True)
        self._namespace.ranges += self._namespace.create_reader().parse_hypotheses(ranges)
        if collect_function_names(self._namespace.ranges):
            raise InputError("A range is for variables. State what is known of a constant with assume().")
        self._lemmas: dict[str, Lemma] = {}
        self._last_lemmas: dict[int, Lemma] = {}  # by thread identifier
        self._run = get_current_run()
        self._time_limit = self._run.time_limit if self._run else DEFAULT_TIME_LIMIT

    def function(self, *signatures: str) -> None:
        """Declare uninterpreted functions, by `signatures` such as "D(delta, n)". Only assumptions constrain them."""
        for signature in signatures:
            self._namespace.declare_function(signature, self)

    def define(self, signature: str, value: object) -> None:
        """Declare `signature`, such as "L" or "B(n, delta)", as an abbreviation for the term `value`."""
        self._namespace.define_abbreviation(signature, value)

    @record_errors
    def assume(
        self,
        name: str,
        claim: Formulas,
        given: Formulas = (),
        *,
        source: str,
        where: Mapping[str, object] | None = None,
        note: str = "",
    ) -> Lemma:
        """Assume a statement for all values of its variables. Every result that depends on it lists it.

        Parameters
        ----------
        name, claim, given, where, note
            As for `lemma`.
        source : str
            The reference for the statement.

        Returns
        -------
        Lemma
            Its status is "assumed", or "refuted" if a brief search finds a counterexample.

        Raises
        ------
        InputError
            If `source` is empty, or a variable is probably a misspelling or an undeclared constant.

        Examples
        --------
        >>> Theory("Example").assume("Tangent", "1 + x <= exp(x)", source="Calculus").status
        'assumed'
        """
        _require_source(name, source)
        namespace = self._begin_statement(name, where)
        lemma = Lemma(
            self.title,
            name,
            "assumption",
            namespace,
            namespace.parse_statement(claim, given, is_assumption=True),
            source,
            note,
        )
        refutation = search_briefly(lemma.statement) if is_scalar(lemma.statement) else None
        lemma.check_decision(refutation if refutation and refutation.status == "refuted" else Decision("unknown"))
        return self._register_statement(lemma)

    @record_errors
    def lemma(
        self,
        name: str,
        claim: Formulas,
        given: Formulas = (),
        *,
        where: Mapping[str, object] | None = None,
        by: Reasons = (),
        note: str = "",
    ) -> Proof:
        """State a lemma. Give its steps in a `with` block, or leave it to the prover.

        Parameters
        ----------
        name : str
            Unique within the theory.
        claim, given : formula or list of formulas
            The conclusions and the hypotheses.
        where : dict, optional
            Abbreviations for this statement and its proof.
        by : Lemma, Citation, or a list of them
            Statements for the prover to use, in place of a `with` block.
        note : str
            Text for the reader.

        Returns
        -------
        Proof
            The lemma, with a method for each kind of step.

        Raises
        ------
        InputError
            If `name` is in use, or a formula or citation is invalid.

        Examples
        --------
        >>> Theory("Example").lemma("Square", "x <= x^2", given="x >= 1").status
        'proved'
        """
        namespace = self._begin_statement(name, where)
        proof = Proof(self.title, name, namespace, namespace.parse_statement(claim, given), note, self._time_limit)
        self._register_statement(proof)
        if cited := parse_citations(by):
            with proof:
                proof.have(claim, by=cited)
        return proof

    @record_errors
    def erratum(
        self,
        name: str,
        claim: Formulas,
        given: Formulas = (),
        *,
        where: Mapping[str, object] | None = None,
        by: Reasons = (),
        at: Mapping[str, object] | None = None,
        on: Mapping[str, object] | None = None,
        repair: Lemma | None = None,
        severity: Severity | None = None,
        note: str = "",
    ) -> Lemma:
        """State a printed claim that is false, or that cites a statement outside its hypotheses.

        Parameters
        ----------
        name, claim, given, where, note
            As for `lemma`.
        by : Lemma, Citation, or a list of them
            The misused statement. `claim` must be its conclusion at the cited values.
        at : dict, optional
            The counterexample, in place of a search.
        on : dict, optional
            For a claim about every class: a certified number of one class for each variable, as in
            `on={"s": hollow_star_number(H)}`. The kernel checks those certificates too.
        repair : Lemma, optional
            The statement that replaces the claim.
        severity : {"result", "step", "typo", "boundary"}, optional
            Its rank in reports. The default is "step".

        Returns
        -------
        Lemma
            True if the erratum is confirmed.

        Raises
        ------
        InputError
            If `on` is combined with `at` or `by`, or `at` omits a variable.

        Examples
        --------
        >>> Theory("Example").erratum("Square", "x <= x^2", given="x >= 0", at={"x": "1/2"}).status
        'refuted'
        """
        if on is not None and (at is not None or parse_citations(by)):
            raise InputError(f"`on` gives the whole counterexample to {name}. Leave out `at` and `by`.")
        if repair is not None and not isinstance(repair, Lemma):
            raise InputError(f"The repair of {name} should be a statement, as lemma() returns. Put words in note=.")
        if severity is not None and severity not in SEVERITIES:
            raise InputError(f"{name} has severity={severity!r}. Choose from {', '.join(SEVERITIES)}.")
        namespace = self._begin_statement(name, where)
        lemma = Lemma(self.title, name, "erratum", namespace, namespace.parse_statement(claim, given), "", note)
        lemma.repair, lemma.severity = repair, severity or UNSET
        if on is None:
            confirm_erratum(lemma, by, at, Deadline(self._time_limit))
        else:
            confirm_erratum_on_class(lemma, on, Deadline(self._time_limit))
        return self._register_statement(lemma)

    @record_errors
    def assume_in_words(
        self, name: str, words: str, *, source: str, rests_on: Lemma | Sequence[Lemma] = (), note: str = ""
    ) -> Lemma:
        """Assume the informal statement `words` from `source`. No proof can cite it.

        `rests_on` lists the statements that its argument uses. If one of them fails, its status is "unknown".
        """
        _require_source(name, source)
        return self._register_statement(
            self._create_informal_statement(name, "assumption", words, rests_on, source, note).record_status("assumed")
        )

    @record_errors
    def tested(
        self,
        name: str,
        words: str,
        *,
        on: TestInstances,
        over: str,
        rests_on: Lemma | Sequence[Lemma] = (),
        note: str = "",
    ) -> Callable[[Callable[[Any], object]], Lemma]:
        """Return a decorator for a predicate that tests the informal statement `words` on one instance.

        `on` gives the instances, or maps their names to them; `over` describes them for the reader.
        No statement can cite a tested one, or list it in `rests_on`.
        """
        call_sites = get_call_sites()

        @record_errors
        def run_test(predicate: Callable[[Any], object]) -> Lemma:
            lemma = self._create_informal_statement(name, "test", words, rests_on, "", note)
            lemma.call_sites += call_sites
            return self._register_statement(lemma.run_test(predicate, on, over, self._time_limit))

        return run_test

    def remark(self, name: str, words: str, *, source: str = "") -> None:
        """Add the text `words` to reports. It has no status."""
        self._register_statement(
            self._create_informal_statement(name, "remark", words, (), source, "").record_status("unknown")
        )

    def question(self, name: str, words: str, *, answer: str = "", source: str = "") -> None:
        """A question that the paper leaves open, with any later answer and its source. It has no status."""
        if answer:
            _require_source(name, source)
        self._register_statement(
            self._create_informal_statement(name, "question", words, (), source, answer).record_status("unknown")
        )

    def _create_informal_statement(
        self, name: str, role: Role, words: str, rests_on: Lemma | Sequence[Lemma], source: str, note: str
    ) -> InformalStatement:
        self._begin_statement(name, None)
        return InformalStatement(self.title, name, role, words, rests_on, source, note)

    def _register_statement(self, lemma: Lemma) -> Lemma:
        self._require_unique_name(lemma.name, self._lemmas.setdefault(lemma.name, lemma) is lemma)
        self._last_lemmas[get_ident()] = lemma
        lemma.theory_path = self.path
        if run := get_current_run() or self._run:
            run.lemmas.append(lemma)
        return lemma

    def _require_unique_name(self, name: str, is_unique: bool) -> None:
        if not is_unique:
            raise InputError(f"{self.title} already has a statement named {name}. Choose another name.")

    def _begin_statement(self, name: str, where: Mapping[str, object] | None) -> Namespace:
        self._require_unique_name(name, str(name) not in self._lemmas)
        # Another thread's last lemma may be about to enter its `with` block.
        if isinstance(last := self._last_lemmas.get(get_ident()), Proof):
            last.finish_proof()
        return self._namespace.create_local_scope(where)

    def __getitem__(self, name: str) -> Lemma:
        if name not in self._lemmas:
            raise InputError(f"{self.title} has no statement named {name}. It has: {', '.join(self._lemmas)}.")
        return self._lemmas[name]

    def __iter__(self) -> Iterator[Lemma]:
        return iter(self._lemmas.copy().values())

    def __bool__(self) -> bool:
        return all(self)

    def __repr__(self) -> str:
        return repr(self.check())

    def check(self) -> Checks:
        """Return the results of all statements, and of those in other theories that they depend on."""
        return Checks(self)

    def save(self, path: StrPath, *, fragment: bool = False, force: bool = False) -> list[Path]:
        """Write the certificate to `path` (`.json`, `.tex` or `.pdf`), and return the paths written."""
        return self.check().save(path, fragment=fragment, force=force)


def _require_source(name: str, source: str) -> None:
    if not str(source).strip():
        raise InputError(f"{name} is assumed, so it needs a source. Say where it comes from.")
