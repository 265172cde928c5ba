"""The parameters and the variables of the functions that a script defines."""

from __future__ import annotations

from rformula.porting.reading.scanning import (
    ASSIGNMENTS,
    assigned_in,
    calls_in,
    is_call,
    locals_of,
    parts,
    root_of,
    symbols_in,
    text_of,
)
from rformula.porting.writing.code import Binding, Code, Form, NoIdiom, usual_form
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

# What looks into R's own frames, which a Python function does not have.
_INTROSPECTION = {
    "substitute", "match.call", "sys.call", "sys.function", "nargs", "on.exit", "UseMethod", "NextMethod",
    "parent.frame", "environment", "Recall", "assign", "...length", "...elt", "...names",
}  # fmt: skip


def stays_r(t: Translator, definition: Lambda) -> bool:
    """An S3 method stays too, as R finds it by its name and passes it what is left of its classes."""
    reads_dots = any(own.name[:2] == ".." and own.name[2:].isdigit() for own in symbols_in(definition))
    return definition in t.kept_functions or reads_dots or bool(calls_in(definition) & _INTROSPECTION)


def is_constant(node: Node | None) -> bool:
    if isinstance(node, Call) and node.name == "-" and len(node.operands) == 1:
        return isinstance(node.operands[0], Constant)
    if isinstance(node, Constant):
        return node.kind == "NULL" or (node.value is not None and node.value == node.value)
    return isinstance(node, Symbol) and node.name in ("T", "F")


def signature(t: Translator, definition: Lambda) -> str:
    """A default that is no constant is worked out in the body, as it may use the other arguments."""
    texts, has_default, has_dots = [], False, False
    for name, default in definition.parameters:
        if name == "...":
            texts.append("*args")
            has_dots = True
            continue
        has_default = has_default or default is not None or (definition, name) in t.analysis.omitted
        text = "None"
        if isinstance(default, Call) and is_constant(default):
            text = f"-{t.code(default.operands[0]).text}"
        elif default is not None and is_constant(default):
            text = (
                {"T": "True", "F": "False"}[default.name]
                if isinstance(default, Symbol)
                else t.code(default).text
            )
        texts.append(t.name(str(name)) + f"={text}" * has_default)
    return ", ".join(texts + ["**kwargs"] * has_dots)


def _read_before_bound(node: Node, unbound: set[str]) -> set[str]:
    """R then reads the outer variable, where Python has an error. This takes names out of `unbound`."""
    if isinstance(node, Call) and node.name in ("{", "if", "while", "repeat", "for"):
        found: set[str] = set()
        for place, operand in enumerate(node.operands):
            if node.name == "for" and place == 2:
                unbound.discard(text_of(node.operands[0]))
            if node.name != "for" or place:
                before = set(unbound)
                found |= _read_before_bound(operand, unbound)
                unbound |= before if node.name == "if" and place and len(node.operands) == 2 else set()
        return found
    found = {own.name for own in parts(node, into_functions=False) if isinstance(own, Symbol)} & unbound
    unbound -= {name for name, _ in assigned_in(node)}
    return found


def prelude(t: Translator, definition: Lambda, outer: list[Lambda]) -> list[str]:
    """What a body needs first: outer variables, defaults, and copies of the arguments that it edits."""
    parameters = {str(name) for name, _ in definition.parameters}
    own, lines = locals_of(definition) | parameters, []
    enclosed = {name for each in outer for name in (*locals_of(each), *(own.name for own in each.parameters))}
    shared = {name for name, call in assigned_in(definition.body) if call.name == "<<-"}
    borrowed = _read_before_bound(definition.body, (own - parameters) & (enclosed | t.globals))
    if shared & own or borrowed & enclosed:
        raise NoIdiom
    for word, names in (("global", shared - enclosed), ("nonlocal", shared & enclosed)):
        lines += [f"{word} {', '.join(sorted(map(t.name, names)))}"] * bool(names)
    for name in sorted(borrowed):
        code = Code(f'{t.use("globals")}()["{t.name(name)}"]')
        lines.append(f"{t.name(name)} = {(t.copied(code) if name in t.earlier.edited else code).text}")
    edits = {
        text_of(root): root
        for _, call in assigned_in(definition.body)
        if (root := root_of(call.operands[0])) is not call.operands[0]
    }
    later = set(parameters)
    for label, default in definition.parameters:
        name = str(label)
        later.discard(name)
        if default is not None and not is_constant(default):
            waiting = {
                str(each)
                for each, value in definition.parameters
                if each in later and value and not is_constant(value)
            }
            if {symbol.name for symbol in symbols_in(default)} & (locals_of(definition) - {name} | waiting):
                raise NoIdiom  # R works it out only when it is first used
            lines += [f"if {t.name(name)} is None:", f"    {t.name(name)} = {t.stored(default, name).text}"]
        if name in edits and name in t.earlier.edited:
            is_rebound = any(
                each == name and not isinstance(call.operands[0], Call)
                for each, call in assigned_in(definition.body)
            )
            form = Form.OPAQUE if is_rebound else usual_form(t.facts(edits[name]))
            lines.append(f"{t.name(name)} = {t.copied(Code(t.name(name), form)).text}")
    return lines


def is_expression(definition: Lambda) -> bool:
    """Whether a lambda can hold it."""
    statements = (*ASSIGNMENTS, "for", "while", "repeat", "return", "switch")
    body = list(parts(sole_expression(definition.body), into_functions=False))
    has_block = any(is_call(own, "{") and isinstance(own, Call) and len(own.operands) != 1 for own in body)
    are_constant = all(default is None or is_constant(default) for _, default in definition.parameters)
    return are_constant and not has_block and not any(is_call(own, *statements) for own in body)


def sole_expression(body: Node) -> Node:
    while isinstance(body, Call) and body.name in ("{", "return") and len(body.operands) == 1:
        body = body.operands[0]
    return body


def _default_of(t: Translator, node: Node | None) -> Node | None:
    defaults = dict(t.function.parameters) if t.function else {}
    if not isinstance(node, Symbol) or node.name not in defaults:
        raise NoIdiom
    return defaults[node.name]


@idiom("missing")
def _missing(t: Translator, node: Call, names: bool) -> Code:
    if _default_of(t, argument := next(iter(node.operands), None)) is not None:
        raise NoIdiom
    return Code(f"{t.name(text_of(argument))} is None", Form.SCALAR, Binding.COMPARISON)


@idiom("match.arg")
def _one_of(t: Translator, node: Call, names: bool) -> Code:
    """The choices are the parameter's default, which Python cannot look up."""
    if len(node.arguments) != 1 or (choices := _default_of(t, node.operands[0])) is None:
        raise NoIdiom
    return Code(
        f"{t.use('R')}.match_arg({t.code(node.operands[0]).text}, {t.value(choices).text})",
        usual_form(t.facts(node)),
    )
