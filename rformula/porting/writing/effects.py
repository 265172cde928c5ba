"""Statements that are there for what they do: printing, attaching, and loading what Python imports."""

from __future__ import annotations

from rformula.base.names import python_name
from rformula.porting.reading.scanning import is_call, text_of
from rformula.porting.writing.code import Code, Form, NoIdiom, keywords, string, usual_form
from rformula.porting.writing.expressions.arguments import as_printed
from rformula.porting.writing.translator import Translator
from rformula.syntax.tree import Call, Constant, Node, Symbol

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
    x, options = node.operands[0], node.arguments[1:]
    if any(label not in _PRINT_OPTIONS or not own for label, own in options) or text_of(x) == "...":
        return None
    if is_returned and not isinstance(x, Symbol | Constant):
        return None  # it would be worked out twice
    named = keywords((python_name(str(label)), t.value(own).text) for label, own in options if own)
    lines = printed(t, t.value(x), x, options=named)
    return [*lines, f"return {t.stored(x, '').text}"] if is_returned else lines


def printed(
    t: Translator, code: Code, node: Node, unless_none: bool = False, options: list[str] | None = None
) -> list[str]:
    """Only R's own `print` knows a script's methods, and the classes that Python has no type for."""
    shape = t.facts(node).shape
    has_methods = any(name.startswith("print.") for name in t.functions)
    needs_r = shape in ("other", "function", "list") or (has_methods and shape in ("record", "result"))
    if t.literally or needs_r:
        function = f"{t.use('R')}.print"
    else:
        function = t.use("print") if shape in ("result", "table") and not options else t.imported("rprint")
    code = as_printed(t, node, code)
    if not unless_none:
        return [f"{function}({', '.join([code.text, *(options or [])])})"]
    value = t.helper_name("value")
    return [f"if ({value} := {code.text}) is not None:", f"    {function}({value})"]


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
            code = holder.then(f"[{string(name)}]", Form.COLUMN if holder.form is Form.FRAME else Form.ARRAY)
            code = code.by_position()
            lines.append(f"{t.name(name)} = {(t.copied(code) if name in t.earlier.edited else code).text}")
    return lines
