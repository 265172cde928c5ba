"""Statements that are there for what they do: printing, attaching, and loading what Python imports."""

from __future__ import annotations

from math import inf

from rformula.base.result import python_name
from rformula.porting.reading.scanning import ASSIGNMENTS, LOOPS, called_name, is_call, parts, text_of
from rformula.porting.writing.code import Code, Form, NoIdiom, keywords, string, usual_form
from rformula.porting.writing.translator import Translator
from rformula.scripts.library import function_named
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

# Python imports what it needs.
_NOT_NEEDED = ("library", "require", "install.packages", "detach", "help", "?")
_PRINT_OPTIONS = ("digits", "quote", "row.names", "signif.stars")


def effect(t: Translator, node: Call, is_returned: bool) -> list[str] | None:
    """The lines for such a statement, or None if it is another."""
    name = node.name or ""
    if name in _NOT_NEEDED or (
        name.startswith("suppress") and all(is_call(own, *_NOT_NEEDED) for own in node.operands)
    ):
        return []
    if name in ("rm", "remove"):
        return _removed(t, node)
    if name == "data":
        return [
            f"{t.name(own)} = {t.use('R')}.{python_name(own)}" for own in sorted(t.analysis.reloaded[node])
        ]
    if name == "attach":
        return _attached(t, node)
    if name in ("q", "quit"):
        status = dict(node.arguments).get("status")
        return ["raise SystemExit" + (f"({t.whole(status).text})" if status else "")]
    match node:
        case Call(Symbol("cat"), [(None, Constant(str(text)))]) if text.endswith("\n"):
            return [f"{t.use('print')}({string(text[:-1]) if text[:-1] else ''})"]
    if name == "print" and node.operands and node.arguments[0].name in (None, "x") and not t.literally:
        return _print(t, node, is_returned)
    return None


def _removed(t: Translator, node: Call) -> list[str]:
    """A variable that is left behind does no harm, unless the script asks whether it exists."""
    names = [text_of(value) for label, value in node.arguments if label is None]
    removed = [t.name(name) for name in names if name in t.globals]
    is_asked_for = t.function is None and any(is_call(own, "exists") for own in t.nodes)
    return [f"del {', '.join(removed)}"] if is_asked_for and removed else []


def _print(t: Translator, node: Call, is_returned: bool) -> list[str] | None:
    x = node.operands[0]
    options = node.arguments[1:]
    if (
        (is_returned and not isinstance(x, Symbol | Constant))
        or any(label not in _PRINT_OPTIONS or not own for label, own in options)
        or text_of(x) == "..."
    ):
        return None
    named = keywords((python_name(str(label)), t.value(own).text) for label, own in options if own)
    return printed(t, t.value(x), x, options=named) + [f"return {t.stored(x, '').text}"] * is_returned


def printed(
    t: Translator, code: Code, node: Node, unless_none: bool = False, options: list[str] | None = None
) -> list[str]:
    """Only R's own `print` knows a script's methods, and the classes that Python has no type for."""
    shape = t.facts(node).shape
    has_methods = any(name.startswith("print.") for name in t.functions)
    if (
        t.literally
        or shape in ("other", "function", "list")
        or (has_methods and shape in ("record", "result"))
    ):
        function = f"{t.use('R')}.print"
    else:
        function = t.use("print") if shape in ("result", "table") and not options else t.imported("rprint")
    # R prints the double 100000 as 1e+05, and we print a Python int in full.
    facts = t.facts(node)
    is_large = facts.kind == "double" and 1e5 <= max(-facts.least, facts.most) < inf
    if is_large and code.form is Form.SCALAR and not isinstance(node, Constant):
        code = code.as_float()
    if not unless_none:
        return [f"{function}({', '.join([code.text, *(options or [])])})"]
    value = t.helper_name("value")
    return [f"if ({value} := {code.text}) is not None:", f"    {function}({value})"]


def visibilities(t: Translator, node: Node, within: frozenset[Lambda] = frozenset()) -> set[bool]:
    """Whether R prints the value. It is both where a function may end on an invisible NULL."""
    seen = t.trace.visible.get(node)
    if not isinstance(node, Call):
        return {True}
    definitions = {own.definition for own in t.facts(node.function).closures} - within
    if definitions and node in t.analysis.variables:
        ends = [end for own in definitions for end in _ends(own)]
        silent = [
            end
            for end in ends
            if end is None or t.facts(end).shape == "null" or is_call(end, "cat", "message")
        ]
        others = {
            own
            for end in ends
            if end not in silent and end
            for own in visibilities(t, end, within | definitions)
        }
        are_hidden = all(
            end is None or visibilities(t, end, within | definitions) == {False} for end in silent
        )
        if others == {True} and silent and are_hidden:
            return {True, False}
        if seen is None:
            return {True in others or not are_hidden}
    if seen is not None:
        return {seen}
    name = called_name(node) or ""
    function = function_named(name)
    is_hidden = getattr(getattr(function, "default", function), "invisible", False)
    return {not (is_hidden or name in (*ASSIGNMENTS, *LOOPS, "set.seed", "options", "plot"))}


def _ends(definition: Lambda) -> list[Node | None]:
    """The expressions on which a function can end. None is an `if` with no `else`."""
    returns = [own for own in parts(definition.body, into_functions=False) if is_call(own, "return")]
    pending: list[Node | None] = [definition.body]
    pending += [
        own.operands[0] if own.operands else Constant(None, "NULL")
        for own in returns
        if isinstance(own, Call)
    ]
    ends = []
    while pending:
        node = pending.pop()
        if isinstance(node, Call) and node.name == "{" and node.operands:
            pending.append(node.operands[-1])
        elif isinstance(node, Call) and node.name == "if":
            pending += [*node.operands[1:], None][:2]
        elif not is_call(node, "return", "stop"):
            ends.append(node)
    return ends


def _attached(t: Translator, node: Call) -> list[str]:
    """The columns that the script goes on to use become variables."""
    if not node.operands or t.facts(source := node.operands[0]).shape not in ("frame", "record"):
        raise NoIdiom
    holder, lines = t.code(source), []
    if not holder.text.isidentifier():
        lines.append(f"{t.helper_name('attached')} = {holder.text}")
        holder = Code(t.helper_name("attached"), usual_form(t.facts(source)))
    for name in t.facts(source).names:
        if name in t.analysis.attached[node]:
            code = holder.then(f"[{string(name)}]" + ".values" * (holder.form is Form.FRAME), Form.ARRAY)
            lines.append(f"{t.name(name)} = {(t.copied(code) if name in t.earlier.edited else code).text}")
    return lines
