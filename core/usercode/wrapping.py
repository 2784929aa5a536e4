"""This says what a source with no class holds, and writes the class that would wrap it."""

import ast

from ..i18n.language import Message, tr
from .source import CodeError, Source
from .statements import statements_of

_LOOPS = (ast.For, ast.While)


def _loops_in(node: ast.AST) -> int:
    return sum(isinstance(each, _LOOPS) for each in ast.walk(node))


def _call_of(function: ast.FunctionDef) -> str:
    required = function.args.args[2 : len(function.args.args) - len(function.args.defaults)]
    return f"{function.name}({', '.join(['X', 'y', *(f'{each.arg}=...' for each in required)])})"


def nothing_to_train(source: Source) -> CodeError:
    functions = [
        each.node
        for each in statements_of(source)
        if isinstance(each.node, ast.FunctionDef) and len(each.node.args.args) >= 2
    ]
    head = [
        "class Mine:",
        "    def get_w(self, X, y):",
        "        # " + tr("X starts with a column of ones, and y holds −1 and +1."),
    ]
    returned = "  # " + tr("the weights, bias first")
    if looping := [each for each in functions if _loops_in(each)]:
        message = Message(
            "There is no class here, only the functions {names}. A few lines would wrap one.",
            names=[each.name for each in functions],
        )
        body = [f"        return {_call_of(max(looping, key=_loops_in))}{returned}"]
        return CodeError(message, advice="\n".join([*head, *body]))
    definitions = (ast.FunctionDef, ast.ClassDef)
    plain = (each for each in source.tree().body if not isinstance(each, definitions))
    if script := max(filter(_loops_in, plain), key=_loops_in, default=None):
        place = source.place(script.lineno)
        message = Message(
            "There is no class here, only a script with a loop at {place}. "
            "A few lines would wrap it.",
            place=place,
        )
        body = [
            "        w = np.zeros(X.shape[1])",
            "        ...  # " + tr("your loop, from {place}", place=place),
            f"        return w{returned}",
        ]
        return CodeError(message, advice="\n".join([*head, *body]))
    return CodeError(
        Message("There is no class here with fit(X, y), get_w(X, y) or get_gradient(X, y, y_pred).")
    )
