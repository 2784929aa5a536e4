"""Finding the top-level statements that a class depends on, without running any.

A statement is needed if it binds or alters something that the class, or another needed statement,
will read. So a notebook's cells that only plot or train do nothing.
"""

import ast
import symtable
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from .source import ClassName, Source

IMPORTS = (ast.Import, ast.ImportFrom)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_EVERYTHING = "*"  # what a statement changes if any class may depend on it
# Libraries cannot be read as users' functions can, so these are known by name.
_ALTER_AN_ARGUMENT = {"setattr", "delattr", "shuffle", "fill_diagonal", "copyto", "put", "next"}
_ONLY_LOOK = {"print", "display", "len", "range", "str", "repr", "type", "list", "plt"}
_DO_ANYTHING = {"exec", "globals", "vars"}
_SET_A_LIBRARY = {"seed", "seterr", "set_state", "setstate"}
_SET_THEIR_OWNER = {"set_params", "manual_seed"}
_MAIN_GUARD = ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    cell: int
    replaces: frozenset[str]  # names that it surely binds, whatever they held
    binds: frozenset[str]  # names that it may bind
    sets: frozenset[str]  # those too, and what it alters in plain sight
    changes: frozenset[str]  # those too, and what its calls may alter
    reads: frozenset[str]  # while it runs
    reads_later: frozenset[str]  # when the functions that it defines are called


def root_of(node: ast.AST) -> str:
    """Return the `a` of `a.b[c].d`, or nothing where there is no such name."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _last_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", "") or getattr(call.func, "id", "")


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node and all within it, except for the bodies of functions."""
    yield node
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        yield from (ast.Call(each, [], []) for each in node.decorator_list)
    if not isinstance(node, (*_FUNCTIONS, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from _run_at_once(child)


def _table(node: ast.AST) -> symtable.SymbolTable:
    try:
        return symtable.symtable(ast.unparse(node), "", "exec")
    except (SyntaxError, RecursionError):  # running it will say what is wrong
        return symtable.symtable("", "", "exec")


def _globals_read(table: symtable.SymbolTable, later: bool = False) -> Iterator[tuple[str, bool]]:
    """Yield each name, and whether it is read only once a function is called."""
    is_function = isinstance(table, symtable.Function)
    is_comprehension = ".0" in table.get_identifiers()
    later = later or (is_function and not is_comprehension)
    for symbol in table.get_symbols():
        outer = symbol.is_global() or not is_function
        if (symbol.is_referenced() and outer) or symbol.is_declared_global():
            yield symbol.get_name(), later
    for child in table.get_children():
        yield from _globals_read(child, later)


def globals_read_by(node: ast.AST) -> tuple[frozenset[str], frozenset[str]]:
    """Return the global names that it reads as it runs, and those that its functions will read."""
    read = list(_globals_read(_table(node)))
    at_once = frozenset(name for name, later in read if not later)
    return at_once, frozenset(name for name, later in read if later)


def globals_in(node: ast.AST) -> set[str]:
    return {name for name, _ in _globals_read(_table(node))}


def _stored_into(nodes: Iterable[ast.AST]) -> set[str]:
    parts = (node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
    return {root_of(node) for node in parts if not isinstance(node.ctx, ast.Load)}


class _Effects:
    """An analysis of which names the calls in one source may alter."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self._functions: dict[str, list[ast.FunctionDef]] = {}
        self._not_values: set[str] = set()  # modules and classes
        self._aliases: dict[str, set[str]] = {}
        for node in (node for statement in body for node in _run_at_once(statement)):
            self._note(node)

    def _note(self, node: ast.AST) -> None:
        if isinstance(node, ast.FunctionDef):
            self._functions.setdefault(node.name, []).append(node)
        elif isinstance(node, ast.ClassDef):
            self._not_values.add(node.name)
            for method in node.body:
                if isinstance(method, ast.FunctionDef):
                    self._functions.setdefault(f"{node.name}.{method.name}", []).append(method)
        elif isinstance(node, IMPORTS):
            self._not_values |= {(each.asname or each.name).split(".")[0] for each in node.names}
        elif isinstance(node, ast.Assign | ast.For):
            target, value = (
                (node.target, node.iter)
                if isinstance(node, ast.For)
                else (node.targets[0], node.value)
            )
            if isinstance(target, ast.Name):
                others = map(root_of, getattr(value, "elts", [value]))
                self._aliases.setdefault(target.id, set()).update(others)

    def of(self, statement: ast.stmt) -> set[str]:
        altered = self._altered([statement], frozenset())
        return altered.union(*(self._aliases.get(name, ()) for name in altered)) - {""}

    def _altered(self, body: list[ast.stmt], within: frozenset[str]) -> set[str]:
        nodes = [node for statement in body for node in _run_at_once(statement)]
        altered = _stored_into(nodes)
        for node in nodes:
            if isinstance(node, ast.Call):
                altered |= self._by_call(node, within)
            if isinstance(node, ast.Expr | ast.Assign):
                # `items.append(1)` and `x = generator.normal()` alter; `print(a.sum())` does not.
                inside = [node.value] if isinstance(node, ast.Expr) else _run_at_once(node.value)
                called = (each.func for each in inside if isinstance(each, ast.Call))
                owners = {root_of(each) for each in called if isinstance(each, ast.Attribute)}
                altered |= owners - self._not_values
        return altered

    def _by_call(self, call: ast.Call, within: frozenset[str]) -> set[str]:
        given = [root_of(each) for each in (*call.args, *(word.value for word in call.keywords))]
        altered = set(given[:1]) if _last_name(call) in _ALTER_AN_ARGUMENT else set()
        altered |= {root_of(word.value) for word in call.keywords if word.arg == "out"}
        name = ast.unparse(call.func)
        for function in self._functions.get(name, []) if name not in within else []:
            (scope,) = _table(function).get_children()[-1:] or [_table(function)]
            symbols = {each.get_name(): each for each in scope.get_symbols()}
            inside = self._altered(function.body, within | {name})
            altered |= {each for each in inside if each not in symbols or symbols[each].is_global()}
            altered |= {
                each
                for each, symbol in symbols.items()
                if symbol.is_declared_global() and symbol.is_assigned()
            }
            if any(symbols[each].is_parameter() for each in inside & symbols.keys()):
                altered |= {*given, root_of(call.func)}
        return altered


def _configured(node: ast.stmt) -> set[str]:
    """Return what a statement such as `np.random.seed(0)` sets up."""
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return {_EVERYTHING}
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
        return set()
    function = node.value.func
    if isinstance(function, ast.Attribute) and ast.unparse(function.value) == "sys.path":
        return {_EVERYTHING}
    if _last_name(node.value) in _SET_A_LIBRARY:
        return {_EVERYTHING}
    return {root_of(function)} if _last_name(node.value) in _SET_THEIR_OWNER else set()


def _statement(node: ast.stmt, cell: int, effects: _Effects) -> Statement:
    table = _table(node)
    symbols = (each for each in table.get_symbols() if each.is_assigned() or each.is_imported())
    binds = frozenset(each.get_name() for each in symbols)
    sets = binds | _stored_into(_run_at_once(node)) | _configured(node)
    certain = isinstance(node, (ast.Assign, ast.ClassDef, ast.ImportFrom, *_FUNCTIONS))
    certain = certain or (isinstance(node, ast.AnnAssign) and node.value is not None)
    return Statement(
        node,
        cell,
        binds if certain else frozenset(),
        binds,
        sets,
        sets | effects.of(node),
        *globals_read_by(node),
    )


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.dump(node.test) == _MAIN_GUARD


@lru_cache(maxsize=64)
def statements_of(source: Source) -> tuple[Statement, ...]:
    """Return those that importing the source would run."""
    body = [node for node in source.tree().body if not _is_main_guard(node)]
    effects = _Effects(body)
    return tuple(_statement(node, source.cell_and_line(node.lineno)[0], effects) for node in body)


def _needed(
    statements: Iterable[Statement], names: Iterable[str], through_calls: bool = True
) -> list[Statement]:
    """Return the statements that give those names their last values."""
    statements = list(statements)
    at_the_end = {_EVERYTHING, *names}
    while True:
        wanted, needed = set(at_the_end), []
        for each in reversed(statements):
            if wanted & (each.changes if through_calls else each.sets):
                needed.append(each)
                wanted = (wanted - each.replaces) | each.reads | (each.sets - each.binds)
                if any(isinstance(node, ast.Call) for node in _run_at_once(each.node)):
                    wanted |= _reached(each.reads, statements)
        later = at_the_end.union(*(each.reads_later for each in needed))
        if later == at_the_end:
            return needed[::-1]
        at_the_end = later


def _reached(names: frozenset[str], statements: list[Statement]) -> set[str]:
    """Return what calling those names may read."""
    reached = set(names)
    while True:
        more = reached.union(*(each.reads_later for each in statements if each.binds & reached))
        if more == reached:
            return reached
        reached = more


def untrained(value: ast.expr) -> ast.expr:
    """Return the `Model()` of `Model().fit(X, y)`."""
    if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
        made = value.func.value
        if isinstance(made, ast.Call) and value.func.attr == "fit":
            return made
    return value


def _without_training(statement: Statement) -> Statement:
    node: Any = copy(statement.node)
    node.value = untrained(node.value)
    return replace(statement, node=node, reads=frozenset(globals_in(node)))


def before_its_end(named: ClassName) -> list[Statement]:
    """Return all the statements, or those above the cell that defines the class anew."""
    everything = statements_of(named.source)
    return [each for each in everything if not named.until or each.cell < named.until]


def _last_binding(named: ClassName) -> Statement | None:
    return next((each for each in before_its_end(named)[::-1] if named.name in each.binds), None)


def is_variable(named: ClassName) -> bool:
    """Say whether the name is given by an assignment, as a model of scikit-learn's is."""
    last = _last_binding(named)
    return last is not None and isinstance(last.node, ast.Assign | ast.AnnAssign)


@lru_cache(maxsize=64)
def statements_for(named: ClassName) -> list[Statement]:
    statements, last = before_its_end(named), _last_binding(named)
    if not is_variable(named):
        return _needed(statements, [named.name])
    # A model in a variable is wanted as it was made, before the file went on to train it.
    made = (_without_training(each) if each is last else each for each in statements)
    return _needed(made, [named.name], through_calls=False)


def skipped_for(named: ClassName, values: set[str], mutable: set[str]) -> list[int]:
    """Return the lines that are not run, though they might change those global values."""
    run = {each.node.lineno for each in statements_for(named)}
    lines = []
    for node in named.source.tree().body:
        if node.lineno in run or 0 < named.until <= named.source.cell_and_line(node.lineno)[0]:
            continue
        for inner in _run_at_once(node):
            if isinstance(inner, ast.Call) and (called := root_of(inner.func)) not in _ONLY_LOOK:
                given = map(root_of, (*inner.args, *(word.value for word in inner.keywords)))
                runs_a_file = ast.unparse(inner).startswith("get_ipython().run_line_magic('run'")
                stands_alone = isinstance(node, ast.Expr) and inner is node.value
                unreadable = values and (called in _DO_ANYTHING or runs_a_file)
                if unreadable or (stands_alone and mutable.intersection(given)):
                    lines.append(inner.lineno)
            elif isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
                lines += [inner.lineno] if _is_main_guard(node) and inner.id in values else []
    return sorted(set(lines))


def imported_by(nodes: Iterable[ast.AST], package: str = "") -> list[str]:
    """Return every dotted name that these imports may load, with each package before its parts."""
    names: list[str] = []
    for node in (inner for each in nodes for inner in ast.walk(each)):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = absolute(node.module or "", node.level, package)
            names += [f"{base}.{each.name}".lstrip(".") for each in node.names]
    paths = [name.split(".") for name in names]
    return list(dict.fromkeys(".".join(p[: n + 1]) for p in paths for n in range(len(p))))


def absolute(name: str, level: int, package: str) -> str:
    parts = package.split(".")
    above = parts[: len(parts) - level + 1] if level else []
    return ".".join(filter(None, [*above, name]))


def names_in(tree: ast.AST) -> set[str]:
    """Return each name by which this code could reach into a module."""
    nodes = list(ast.walk(tree))
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    return imported | {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def mentioned_in(statements: Iterable[Statement]) -> set[str]:
    return {n for each in statements for n in each.reads | each.reads_later | names_in(each.node)}


@lru_cache(maxsize=64)
def modules_for(named: ClassName) -> dict[Source, list[Statement]]:
    """Return the needed statements of each module beside the source that the class needs."""
    own = statements_for(named)
    needed: dict[Source, list[Statement]] = {}
    while True:
        imported = set(imported_by(each.node for each in own))
        for module, statements in needed.items():
            imported.update(imported_by((each.node for each in statements), module.package))
        names = mentioned_in(own).union({named.name}, *map(mentioned_in, needed.values()))
        more = {
            module: _needed(statements_of(module), names)
            for module in named.source.modules
            if module.module_name in imported
        }
        if more == needed:
            return needed
        needed = more
