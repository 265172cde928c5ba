"""Assignment. A part is set in place only where that can neither grow its container nor change its type."""

from __future__ import annotations

from contextlib import suppress

from rformula.porting.reading.scanning import has_gaps, has_labels, root_of, text_of
from rformula.porting.tracing.facts import Varies
from rformula.porting.writing.code import Code, Form, NoIdiom, string
from rformula.porting.writing.expressions.constructors import new_column
from rformula.porting.writing.expressions.indexing import mask, position
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.tree import Argument, Call, Constant, Node, Symbol


def assignment(t: Translator, target: Node, value: Node) -> str:
    """`f(x, i) <- v` is `x = R.set_f(x, i, value=v)`, from the inside out, unless an edit will do."""
    name = text_of(root_of(target))
    while isinstance(target, Call):
        holder = target.operands[0]
        if isinstance(holder, Symbol) and not t.literally and t.code(holder).text == t.name(name):
            with suppress(NoIdiom):
                line = _edit(t, target, value)
                t.draft.edited.add(name)
                return line
        value = _replacement(t, target, value)
        target = holder
    code, variable = t.stored(value, name), t.name(name)
    if code.form is Form.SCALAR and isinstance(value, Call) and value.name in ("+", "-", "*", "/"):
        left, *right = value.operands
        if right and code.text.startswith(f"{variable} {value.name} ") and isinstance(left, Symbol):
            return f"{variable} {value.name}= {t.operand(right[0]).text}"
    return f"{variable} = {code.text}"


def _replacement(t: Translator, target: Call, value: Node) -> Call:
    function = f"{target.name}<-"
    if target.name is None or function in t.functions:
        raise NoIdiom
    is_simple = target.name == "[" and len(target.arguments) == len(target.operands) == 2
    if is_simple and t.facts(target.operands[0]).shape in ("vector", "factor"):
        call = Call(Symbol("replace"), (*target.arguments, Argument(None, value)))
    else:
        call = Call(Symbol(function), (*target.arguments, Argument("value", value)))
    t.analysis.facts[call] = t.facts(target.function)
    t.translated(call)  # it has no text in the script to fall back on
    return call


@idiom("<-", "=")
def _inline(t: Translator, node: Call, names: bool) -> Code:
    target, value = node.operands
    if isinstance(target, Call) or t.is_in_lambda:
        raise NoIdiom
    code, name = t.stored(value, text_of(target)), text_of(target)
    return Code(f"({t.name(name)} := {code.text})", code.form, is_int=code.is_int, owner=name)


def _edit(t: Translator, target: Call, value: Node) -> str:
    holder, *indices = target.operands
    before, variable = t.facts(holder), t.code(holder).text
    if has_gaps(target) or has_labels(target):
        raise NoIdiom
    if target.name == "$" or (target.name == "[[" and len(indices) == 1 and t.facts(indices[0]).is_text):
        is_written = target.name == "$" or isinstance(indices[0], Constant)
        if not is_written and not t.facts(indices[0]).is_single:
            raise NoIdiom
        key = string(text_of(indices[0])) if is_written else t.value(indices[0], names=False).text
        return _set_member(t, holder, key, value)
    new, after = t.facts(value), t.facts(target.function)
    is_doubles = before.kind == "double" and before.keeps_kind and before.is_array and not before.named
    picks_cells = target.name in ("[", "[[") and len(indices) == {"vector": 1, "matrix": 2}.get(before.shape)
    if not (is_doubles and picks_cells):
        raise NoIdiom
    if not (new.is_single and new.is_number and new.is_plain):
        raise NoIdiom
    if target.function in t.trace.stretched or not before.is_like(after):
        raise NoIdiom
    if t.facts(indices[0]).is_logical and len(indices) == 1:
        places = mask(t, indices[0], before)
    elif before.dims and any(
        t.facts(own).varies is Varies.WITH_DATA and t.facts(own).most > extent
        for own, extent in zip(indices, before.dims)
    ):
        raise NoIdiom  # other data may run past the end, which makes R's vector longer
    else:
        places = ", ".join(position(t, own) for own in indices)
    return f"{variable}[{places}] = {t.operand(value).text}"


def _set_member(t: Translator, holder: Node, key: str, value: Node) -> str:
    variable, before, new = t.code(holder).text, t.facts(holder), t.facts(value)
    if before.shape == "record" and new.shape not in ("null", "other"):  # NULL would remove the item
        return f"{variable}[{key}] = {t.stored(value, '').text}"
    if before.shape != "frame":
        raise NoIdiom
    if new.shape == "null":
        return f'{variable} = {variable}.drop(columns={key}, errors="ignore")'
    return f"{variable}[{key}] = {new_column(t, holder, value)}"
