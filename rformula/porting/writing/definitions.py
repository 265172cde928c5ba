"""The parameters and the variables of the functions that a script defines."""

from __future__ import annotations

from rformula.porting.reading.scanning import (
    ASSIGNMENTS,
    LOOPS,
    assigned_in,
    calls_in,
    has_default,
    is_call,
    locals_of,
    parts,
    root_of,
    symbols_in,
    text_of,
)
from rformula.porting.writing.code import (
    NAMED_DOTS,
    POSITIONAL_DOTS,
    Binding,
    Code,
    Form,
    NoIdiom,
    usual_form,
)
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
    texts, has_default = [], False
    for name, default in definition.parameters:
        if name == "...":
            texts.append(POSITIONAL_DOTS)
            continue
        has_default = has_default or default is not None or (definition, name) in t.analysis.omitted
        texts.append(f"{t.name(str(name))}={_default_text(t, default)}" if has_default else t.name(str(name)))
    return ", ".join([*texts, NAMED_DOTS] if POSITIONAL_DOTS in texts else texts)


def _default_text(t: Translator, default: Node | None) -> str:
    if default is None or not is_constant(default):
        return "None"
    if isinstance(default, Call):
        return f"-{t.code(default.operands[0]).text}"
    return str(default.name == "T") if isinstance(default, Symbol) else t.code(default).text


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
                if node.name == "if" and place and not has_default(node):
                    unbound |= before  # the branch may not be taken
        return found
    found = {own.name for own in parts(node, into_functions=False) if isinstance(own, Symbol)} & unbound
    unbound -= {name for name, _ in assigned_in(node)}
    return found


def prelude(t: Translator, definition: Lambda, outer: list[Lambda]) -> list[str]:
    """What a body needs first: outer variables, defaults, and copies of the arguments that it edits."""
    lines = _outer_variables(t, definition, outer)
    for place, (name, default) in enumerate(definition.parameters):
        if default is not None and not is_constant(default):
            lines += _late_default(t, definition, place)
        if name in t.earlier.edited:
            lines += _own_copy(t, definition, str(name))
    return lines


def _parameters_of(definition: Lambda) -> set[str]:
    return {str(name) for name, _ in definition.parameters}


def _outer_variables(t: Translator, definition: Lambda, outer: list[Lambda]) -> list[str]:
    parameters, own = _parameters_of(definition), locals_of(definition)
    enclosed = {name for each in outer for name in locals_of(each) | _parameters_of(each)}
    shared = {name for name, call in assigned_in(definition.body) if call.name == "<<-"}
    borrowed = _read_before_bound(definition.body, (own - parameters) & (enclosed | t.globals))
    if shared & (own | parameters) or borrowed & enclosed:
        raise NoIdiom
    declared = {"global": shared - enclosed, "nonlocal": shared & enclosed}
    lines = [f"{word} {', '.join(sorted(map(t.name, names)))}" for word, names in declared.items() if names]
    for name in sorted(borrowed):
        code = Code(f'{t.use("globals")}()["{t.name(name)}"]')
        lines.append(f"{t.name(name)} = {(t.copied(code) if name in t.earlier.edited else code).text}")
    return lines


def _late_default(t: Translator, definition: Lambda, place: int) -> list[str]:
    (name, default), *later = definition.parameters[place:]
    assert name is not None and default is not None
    waiting = {str(own) for own, value in later if value and not is_constant(value)}
    if {symbol.name for symbol in symbols_in(default)} & (locals_of(definition) - {name} | waiting):
        raise NoIdiom  # R works it out only when it is first used
    return [f"if {t.name(name)} is None:", f"    {t.name(name)} = {t.stored(default, name).text}"]


def _own_copy(t: Translator, definition: Lambda, name: str) -> list[str]:
    """As in R, editing a parameter leaves the caller's variable alone."""
    targets = [call.operands[0] for own, call in assigned_in(definition.body) if own == name]
    edits = [own for own in targets if isinstance(own, Call)]
    if not edits:
        return []
    form = usual_form(t.facts(root_of(edits[-1]))) if edits == targets else Form.OPAQUE
    return [f"{t.name(name)} = {t.copied(Code(t.name(name), form)).text}"]


def is_expression(definition: Lambda) -> bool:
    """Whether a lambda can hold it."""
    statements = (*ASSIGNMENTS, *LOOPS, "return", "switch")
    body = list(parts(sole_expression(definition.body), into_functions=False))
    has_block = any(isinstance(own, Call) and own.name == "{" and len(own.operands) != 1 for own in body)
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
