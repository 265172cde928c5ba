"""Assignment. R copies on assignment and Python shares, so whatever is edited in place is copied first."""

from __future__ import annotations

from rformula.porting.calls import library_call
from rformula.porting.code import Code, Form, NoIdiom, string
from rformula.porting.expressions import Translator
from rformula.porting.indexing import mask, member_name, position
from rformula.porting.tracing import Seen
from rformula.scripts.commands.assignment import variable_of
from rformula.syntax.tree import Argument, Call, Constant, Node, Symbol


def assignment(t: Translator, node: Call) -> str:
    target, value = node.operands
    name = variable_of(target)
    if isinstance(target, Call):
        t.code(Symbol(name))  # imports a data set that is edited before it is read
        try:
            line = _edit(t, target, value)
        except NoIdiom:
            line = _by_replacement(t, target, value)
    else:
        code = unshared(t, t.stored(value), name, t.seen(value))
        line = f"{t.name(name)} = {code.text}"
        is_only_binding = t.binding_counts[name] == 1
        t.counters = (
            t.counters | {name}
            if code.is_int and code.form is Form.SCALAR and is_only_binding
            else t.counters - {name}
        )
    t.defined = t.defined | {name}
    return line


def unshared(t: Translator, code: Code, name: str, seen: Seen) -> Code:
    if code.owner is None or not {name, code.owner} & t.edited or code.form is Form.SCALAR:
        return code
    return code.then(".copy()", code.form) if code.form is not Form.OPAQUE or seen.shape == "list" else code


def _edit(t: Translator, target: Call, value: Node) -> str:
    """An edit in place, where it neither grows its container nor changes its type."""
    holder = target.operands[0]
    before, new = t.seen(holder), t.seen(value)
    if not isinstance(holder, Symbol) or len(target.operands) < len(target.arguments):
        raise NoIdiom
    variable, index = t.name(holder.name), target.operands[1:]
    by_name = target.name == "$" or (
        target.name == "[[" and isinstance(index[0], Constant) and index[0].kind == "character"
    )
    if by_name and (before.shape == "frame" or (before.shape == "list" and before.named)):
        return _set_member(t, holder, string(member_name(index[0])), value)
    if (
        target.name != "["
        or before.shape not in ("vector", "matrix")
        or before.length is None
        or before.shortest < 2
        or before.named
    ):
        raise NoIdiom
    if (
        not new.is_single
        or before.kind not in ("double", "character")
        or (new.kind == "character") != (before.kind == "character")
    ):
        raise NoIdiom
    if (
        len(index) != (2 if before.shape == "matrix" else 1)
        or t.seen(target.function).length != before.length
    ):
        raise NoIdiom
    if t.seen(index[0]).kind == "logical" and len(index) == 1:
        places = mask(t, index[0], before.length)
    else:
        places = ", ".join(position(t, own) for own in index)
    return f"{variable}[{places}] = {t.operand(value).text}"


def _set_member(t: Translator, holder: Symbol, key: str, value: Node) -> str:
    variable, before, new = t.name(holder.name), t.seen(holder), t.seen(value)
    if new.shape == "null":
        return (
            f"{variable}.pop({key}, None)"
            if before.shape == "list"
            else f'{variable} = {variable}.drop(columns={key}, errors="ignore")'
        )
    if before.shape == "list":
        return f"{variable}[{key}] = {unshared(t, t.stored(value), '', new).text}"
    if new.shape not in ("vector", "factor") or (
        not new.is_single and len(new.example) != before.example.row_count
    ):
        raise NoIdiom
    if new.shape == "factor" and new.example.attributes.get("contrasts") is not None:
        raise NoIdiom
    code = t.as_array(t.code(value, names=False), value)
    if code.form is Form.COLUMN and code.owner != holder.name:  # R goes by position, and pandas by label
        code = code.then(".values", Form.ARRAY)
    if code.form is Form.OPAQUE and not isinstance(value, Constant):
        raise NoIdiom
    text = f"{code.text}.0" if code.text.isdigit() and new.kind == "double" else code.text
    return f"{variable}[{key}] = {text}"


def _by_replacement(t: Translator, target: Node, value: Node) -> str:
    """`f(x, i) <- v` is `x = R.set_f(x, i, value=v)`, from the inside out."""
    while isinstance(target, Call):
        if target.name is None:
            raise NoIdiom
        holder, *arguments = target.arguments
        if target.name == "$":
            arguments = [Argument(None, Constant(member_name(target.operands[1]), "character"))]
        function = "[[<-" if target.name == "$" else f"{target.name}<-"
        replaced = Call(Symbol(function), (holder, *arguments, Argument("value", value)))
        t.trace.seen[replaced] = t.seen(target.function)
        if function in t.functions:
            raise NoIdiom
        target, value = target.operands[0], replaced
        if isinstance(target, Call) and target.name == "$" and isinstance(target.operands[0], Symbol):
            try:
                return _edit(t, target, value)
            except NoIdiom:
                continue
    assert isinstance(value, Call)
    return f"{t.name(variable_of(target))} = {library_call(t, value, str(value.name)).text}"
