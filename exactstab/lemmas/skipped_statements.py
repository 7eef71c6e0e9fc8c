"""Finding, in the source of a script, the statements that running it did not make."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from pathlib import Path

from exactstab.errors import InputError
from exactstab.runtime.files import read_bytes

_STATEMENT_METHODS = frozenset({"lemma", "erratum", "assume", "assume_in_words", "tested"})
_MAIN_GUARD_MESSAGE = (
    "this call makes a statement under a condition on `__name__`, but a proof script is imported, "
    "not run as `__main__`. Move the call to the top level."
)
_SKIPPED_MESSAGE = (
    "this statement was not made when the script ran, so it is not checked. "
    "Run it from the top level of the script, in the same process, or remove it."
)


def reject_skipped_statements(script: Path, executed_lines: Set[int] | None, helpers: Iterable[Path] = ()) -> None:
    """Raise `InputError` for the first call in `script` that should make a statement and did not.

    `executed_lines` are the lines from which statements were made; with None, only calls under a main guard
    are rejected. `helpers` are the modules whose functions `script` may call, each after those it imports.
    """
    tree = ast.parse(read_bytes(script))
    modules = {helper.stem: ast.parse(read_bytes(helper)) for helper in helpers} | {"__main__": tree}
    finder = _SkippedCallFinder(modules, executed_lines or frozenset(), lambda _: True)
    for guard in ast.walk(tree):
        if isinstance(guard, ast.If) and "__name__" in _find_identifiers(guard.test):
            for node in _get_main_branch(guard):
                _reject_calls(script, finder.find_skipped(node), _MAIN_GUARD_MESSAGE)
    if executed_lines is not None:  # outside a guard, a function may have run and chosen to state nothing
        finder = _SkippedCallFinder(modules, executed_lines, _is_unconditional)
        _reject_calls(script, finder.find_skipped(tree), _SKIPPED_MESSAGE)


def _reject_calls(script: Path, calls: Iterable[ast.Call], message: str) -> None:
    for call in calls:
        raise InputError(f"{script.name}, line {call.lineno}: {message}")


class _SkippedCallFinder:
    """For the last of `modules`. A function that passes `is_followed` and makes a statement counts as one."""

    def __init__(
        self, modules: Mapping[str, ast.Module], executed_lines: Set[int], is_followed: Callable[[ast.AST], bool]
    ) -> None:
        *_, script = modules.values()
        self._executed_lines = executed_lines
        # Repeating a call such as `build()`, which has no arguments, states nothing new.
        self._repeatable = {
            ast.unparse(call) for call in self._find_executed(script) if not call.args and not call.keywords
        }
        exports: dict[str, set[str]] = {}
        for module_name, tree in modules.items():
            self._names = exports[module_name] = set(_find_imported_names(tree, exports))
            definitions = [(name, node) for name, node in _find_definitions(tree) if is_followed(node)]
            while names := {name for name, node in definitions if self._is_statement_source(node)} - self._names:
                self._names |= names

    def find_skipped(self, node: ast.AST) -> Iterator[ast.Call]:
        """Code that chooses between statements, or by a function's arguments, has skipped none."""
        if isinstance(node, ast.Call) and self._is_statement_call(node) and not self._was_executed(node):
            yield node
        if isinstance(node, ast.ExceptHandler) or (_has_parameter_test(node) and self._find_executed(node)):
            return
        executed = [branch for branch in _get_branches(node) if any(map(self._find_executed, branch))]
        for child in executed[0] if len(executed) == 1 else ast.iter_child_nodes(node):
            yield from self.find_skipped(child)

    def _was_executed(self, call: ast.Call) -> bool:
        """Python attributes a method call to the line of the method's name."""
        return call.lineno in self._executed_lines or call.func.end_lineno in self._executed_lines

    def _find_executed(self, root: ast.AST) -> list[ast.Call]:
        return [node for node in ast.walk(root) if isinstance(node, ast.Call) and self._was_executed(node)]

    def _is_statement_call(self, call: ast.Call) -> bool:
        """A statement has a name and a claim, unlike a call of another library's `assume(condition)`."""
        method = getattr(call.func, "attr", "")
        if method in _STATEMENT_METHODS and (call.args[1:] or call.keywords or ast.Starred in map(type, call.args)):
            return True
        is_known = not self._names.isdisjoint([ast.unparse(call.func), f".{method}"])
        return is_known and ast.unparse(call) not in self._repeatable

    def _is_statement_source(self, definition: ast.AST) -> bool:
        if isinstance(definition, ast.Attribute):
            return definition.attr in _STATEMENT_METHODS
        return any(isinstance(node, ast.Call) and self._is_statement_call(node) for node in ast.walk(definition))


def _find_definitions(tree: ast.Module) -> Iterator[tuple[str, ast.AST]]:
    """Functions, aliases and partial applications, by name. The name of a method starts with a dot."""
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name):
                yield name, node
            case ast.ClassDef():
                yield from ((f".{item.name}", item) for item in node.body if isinstance(item, ast.FunctionDef))
            case ast.Assign([target], ast.Lambda() | ast.Attribute() as value):
                yield ast.unparse(target), value
            case ast.Assign([target], ast.Call(function, [ast.Attribute() as value, *_])):
                if ast.unparse(function).endswith("partial"):
                    yield ast.unparse(target), value


def _find_imported_names(tree: ast.Module, exports: Mapping[str, Set[str]]) -> Iterator[str]:
    """The names under which `tree` can call the functions that `exports` lists for each module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from (f"{alias.asname or alias.name}.{name}" for name in exports.get(alias.name, ()))
        elif isinstance(node, ast.ImportFrom):
            for name in exports.get(node.module or "", ()):
                yield from (alias.asname or name for alias in node.names if alias.name in (name, "*"))


def _is_unconditional(definition: ast.AST) -> bool:
    """Whether each call of `definition` runs its body: it has no decorator, branch or deferred code."""
    kinds = ast.If | ast.IfExp | ast.Match | ast.Try | ast.Yield | ast.GeneratorExp | ast.FunctionDef | ast.Lambda
    _, *nodes = ast.walk(definition)
    return not getattr(definition, "decorator_list", ()) and not any(isinstance(node, kinds) for node in nodes)


def _has_parameter_test(node: ast.AST) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    tested = {name for part in ast.walk(node) if isinstance(part, ast.If) for name in _find_identifiers(part.test)}
    return any(isinstance(part, ast.arg) and part.arg in tested for part in ast.walk(node.args))


def _find_identifiers(root: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(root) if isinstance(node, ast.Name)}


def _get_branches(node: ast.AST) -> list[list[ast.AST]]:
    match node:
        case ast.If():
            return [[*node.body], [*node.orelse]]
        case ast.IfExp():
            return [[node.body], [node.orelse]]
        case ast.Match():
            return [[*case.body] for case in node.cases]
    return []


def _get_main_branch(guard: ast.If) -> list[ast.stmt]:
    is_negated = any(isinstance(part, ast.NotEq | ast.NotIn | ast.Not) for part in ast.walk(guard.test))
    return guard.orelse if is_negated else guard.body
