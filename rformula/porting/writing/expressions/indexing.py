"""`$`, `[[` and `[`, counted from zero where that is sure to pick the same elements."""

from __future__ import annotations

from numbers import Real

import numpy as np
import pandas as pd

from rformula.base.names import python_name
from rformula.porting.reading.scanning import has_labels, is_call, text_of, unbracketed
from rformula.porting.tracing.facts import Facts, Size
from rformula.porting.writing.code import Code, Form, NoIdiom, plus, string, usual_form
from rformula.porting.writing.expressions.logic import where_true
from rformula.porting.writing.expressions.ranges import ascending_range
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.tree import Call, Constant, Node, Symbol


def _full_name(written: str, names: list[str]) -> str:
    matches = [written] if written in names else [name for name in names if name.startswith(written)]
    if len(matches) != 1 or names.count(matches[0]) > 1:
        raise NoIdiom
    return matches[0]


@idiom("$")
def _member(t: Translator, node: Call, names: bool) -> Code:
    holder, written = t.facts(node.operands[0]), text_of(node.operands[1])
    if holder.shape == "result" and holder.example is not None:
        return _field(t, node, python_name(_full_name(written, list(holder.example.r_fields))), names)
    if holder.shape == "record" and holder.labels_vary:
        raise NoIdiom  # an item that is not there is NULL
    key, owner = f"[{string(_full_name(written, holder.names))}]", t.code(node.operands[0])
    return t.column(owner, key, node) if holder.shape == "frame" else _item_of(t, owner, key, node)


def _item_of(t: Translator, holder: Code, key: str, node: Node) -> Code:
    if t.facts(node).unseen:
        raise NoIdiom
    return holder.then(key, usual_form(t.facts(node)))


def _field(t: Translator, node: Call, name: str, names: bool) -> Code:
    """A field is in a usual form unless it is one of the few with a class of their own."""
    facts, value = t.facts(node), getattr(t.facts(node.operands[0]).example, name, None)
    is_usual = isinstance(value, pd.Series | pd.DataFrame | np.ndarray | Real | str)
    form = usual_form(facts)
    if facts.shape != "result":
        if not is_usual or facts.shape not in ("vector", "matrix", "frame", "factor", "table"):
            raise NoIdiom
        if isinstance(value, Real | str) and facts.named:
            form = Form.OPAQUE if names else Form.SCALAR
        elif isinstance(value, pd.Series | pd.DataFrame) != (form in (Form.NAMED, Form.FRAME)):
            raise NoIdiom
    return t.code(node.operands[0]).then(f".{name}", form)


def _is_position(facts: Facts) -> bool:
    return facts.is_single and facts.is_number and facts.least >= 1


def _is_label(t: Translator, node: Node | None, holder: Facts) -> bool:
    """A name that picks one element. pandas counts rows from zero, where R's names are "1" and "2"."""
    is_written = isinstance(node, Constant) and t.facts(node).is_text
    return is_written and not text_of(node).isdigit() and not holder.labels_vary


def position(t: Translator, node: Node | None) -> str:
    facts = t.facts(node)
    if node is None or not _is_position(facts):
        raise NoIdiom
    if isinstance(node, Symbol) and node in t.analysis.variables and facts.is_int and not facts.named:
        return plus(t.standing_for.get(node) or t.variable(node), -1)  # this read does not need R's count
    return plus(t.whole(node), -1)


def _stretch(t: Translator, node: Node | None, extent: int | None) -> str:
    """A subscript that Python writes as a slice. One beyond the end would be cut short, where R gives NA."""
    if node is None:
        return ":"
    node = unbracketed(node)
    if isinstance(node, Call) and node.name == "-" and len(node.operands) == 1:
        dropped = t.facts(node.operands[0])
        is_prefix = dropped.is_single or is_call(unbracketed(node.operands[0]), ":")
        if is_prefix and _is_constant(node) and dropped.is_fixed and dropped.least == 1:
            return f"{int(dropped.most)}:"
    if extent is None or t.facts(node).least < 1 or t.facts(node).most > extent:
        raise NoIdiom
    first, last = ascending_range(t, node)
    start = plus(first, -1)
    gap = " " if " " in start + last.text else ""  # as formatters have it
    return f"{'' if start == '0' else start + gap}:{gap}{last.text}"


def _is_constant(node: Node) -> bool:
    return isinstance(node, Constant) or (isinstance(node, Call) and all(map(_is_constant, node.operands)))


def _places(t: Translator, node: Node | None, extent: int | None) -> str:
    """A slice, or a list of positions."""
    if (
        isinstance(node, Call)
        and node.name == "c"
        and all(isinstance(own, Constant) for own in node.operands)
    ):
        if len(set(places := [position(t, own) for own in node.operands])) < len(places) or not places:
            raise NoIdiom  # R would make the repeated names unique
        return f"[{', '.join(places)}]"
    return _stretch(t, node, extent)


def mask(t: Translator, node: Node, holder: Facts, rows: str | None = None) -> str:
    """A logical subscript as long as its vector, that has no NA: for one, R would pick an element of NA."""
    match node:
        case Call(Symbol("which"), [(_, test)]) if test and node not in t.analysis.variables:
            is_which = True
        case _:
            test, is_which = node, False
    facts = t.facts(test)
    if not facts.is_logical or facts.shape != "vector" or facts.is_single or not (is_which or facts.complete):
        raise NoIdiom
    code = where_true(t, test)
    if code.form is Form.COLUMN and code.rows == rows:
        return code.text
    is_array = t.is_array(test) or code.form is Form.COLUMN
    if (
        not (is_array and facts.is_several and holder.is_several)
        or (facts.dims or ())[:1] != (holder.dims or ())[:1]
    ):
        raise NoIdiom
    return code.by_position().text


def _is_mask(t: Translator, node: Node | None) -> bool:
    return t.facts(node).kind == "logical" or is_call(node, "which")


@idiom("[[")
def _item(t: Translator, node: Call, names: bool) -> Code:
    if len(node.arguments) != 2 or len(node.operands) != 2 or t.facts(node).shape == "null":
        raise NoIdiom
    holder, index = t.facts(node.operands[0]), node.operands[1]
    if not t.facts(index).is_single:
        raise NoIdiom
    if holder.shape == "frame":
        return _frame_columns(t, node, t.code(node.operands[0]), index)
    if holder.shape == "list":
        return _item_of(t, t.code(node.operands[0]), f"[{position(t, index)}]", node)
    if holder.shape == "record" and _is_label(t, index, holder) and text_of(index) in holder.names:
        return _item_of(t, t.code(node.operands[0]), f"[{t.code(index).text}]", node)
    return _elements(t, node, names=False)


@idiom("[")
def _subscripted(t: Translator, node: Call, names: bool) -> Code:
    holder, result = t.facts(node.operands[0]), t.facts(node)
    if has_labels(node) or result.unseen:
        raise NoIdiom
    if holder.shape != "frame" and node in t.trace.seen:
        before = t.trace.seen.get(node.operands[0], holder)
        if before.complete and not t.trace.seen[node].complete:
            raise NoIdiom  # a subscript beyond the end
    subscripts = [value for _, value in node.arguments[1:]]
    if holder.shape == "frame" and 0 < len(subscripts) < 3:
        return _of_frame(t, node, subscripts)
    if holder.shape == "matrix" and len(subscripts) == 2:
        return _of_matrix(t, node, subscripts, names)
    return _elements(t, node, names)


def _elements(t: Translator, node: Call, names: bool) -> Code:
    if len(node.arguments) != 2 or len(node.operands) != 2:
        raise NoIdiom
    vector, index = node.operands
    holder, result = t.facts(vector), t.facts(node)
    if holder.shape != "vector" or holder.is_single:
        raise NoIdiom
    code = t.code(vector) if holder.is_text else t.operand(vector, names=True)
    labelled = code.form in (Form.NAMED, Form.COLUMN)
    by_position = ".iloc" if labelled else ""
    is_array = holder.is_several if labelled else t.is_array(vector)
    if code.form is Form.OPAQUE or not (is_array or (labelled and _is_mask(t, index))):
        raise NoIdiom
    if t.facts(index).is_single and result.is_single:
        if not t.facts(index).is_text:
            by, key = by_position, position(t, index)
        elif code.form is Form.NAMED and _is_label(t, index, holder):
            by, key = "", t.code(index).text
        else:
            raise NoIdiom
        if names and result.named:
            return code.then(f"{by}[[{key}]]", Form.NAMED)
        if holder.is_text and not holder.complete:
            raise NoIdiom  # a missing text would come as None or NaN
        return Code(f"{code.atom}{by}[{key}]", Form.SCALAR, is_int=code.is_int)
    if (result.is_single and not result.named) or (
        holder.is_text and not labelled and (_is_mask(t, index) or not result.is_several)
    ):
        raise NoIdiom
    if _is_mask(t, index):
        picked = f"[{mask(t, index, holder, code.rows)}]"
    else:
        extent = holder.dims[0] if holder.dims else None
        places = _stretch(t, index, extent) if holder.is_text else _places(t, index, extent)
        picked = f"{by_position}[{places}]"
    part = code.then(picked, code.form if labelled else Form.ARRAY)
    return part._replace(rows=part.text)


def _frame_columns(t: Translator, node: Call, frame: Code, index: Node | None) -> Code:
    holder, facts = t.facts(node.operands[0]), t.facts(index)
    is_one = t.facts(node).shape != "frame"
    if index is None:
        if is_one:
            raise NoIdiom
        return frame
    picks_one = _is_position(facts) or (facts.is_single and facts.is_text)
    if is_one != (picks_one and (len(node.arguments) > 2 or node.name == "[[")):
        raise NoIdiom  # what was left happened to be one column
    if facts.size is Size.ANY or len(set(holder.names)) < len(holder.names):
        raise NoIdiom
    if facts.is_text:
        key = t.value(index, names=False)
        subscript = f"[[{key.text}]]" if facts.is_single and not is_one else f"[{key.text}]"
    elif _is_position(facts):
        subscript = f".iloc[:, {position(t, index) if is_one else f'[{position(t, index)}]'}]"
    else:
        subscript = f".iloc[:, {_places(t, index, None if holder.labels_vary else len(holder.names))}]"
    return t.column(frame, subscript, node) if is_one else frame.then(subscript, Form.FRAME)


def _of_frame(t: Translator, node: Call, subscripts: list[Node | None]) -> Code:
    frame, holder = t.code(node.operands[0]), t.facts(node.operands[0])
    rows, columns = subscripts if len(subscripts) == 2 else (None, subscripts[0])
    if frame.form is not Form.FRAME:
        raise NoIdiom
    if rows is None:
        return _frame_columns(t, node, frame, columns)
    extent = holder.dims[0] if holder.dims else None
    if _is_mask(t, rows):
        picked = f"[{mask(t, rows, holder, frame.text)}]"
    elif not holder.is_several or (extent and t.facts(rows).is_fixed and t.facts(rows).most > extent):
        raise NoIdiom
    elif not _is_position(t.facts(rows)):
        picked = f".iloc[{_places(t, rows, extent)}]"
    elif t.facts(node).is_single and t.facts(node).is_number and t.facts(columns).is_single and columns:
        if t.facts(columns).is_text:
            return Code(
                f"{frame.atom}[{t.value(columns, names=False).text}].iloc[{position(t, rows)}]", Form.SCALAR
            )
        return Code(f"{frame.atom}.iloc[{position(t, rows)}, {position(t, columns)}]", Form.SCALAR)
    else:
        picked = f".iloc[[{position(t, rows)}]]"
    chosen = frame.then(picked, Form.FRAME)
    part = _frame_columns(t, node, chosen, columns)
    rest = part.text.removeprefix(chosen.text)
    if picked.startswith("[") and rest.startswith("["):  # one subscript reads better than two
        return part._replace(text=f"{frame.atom}.loc{picked[:-1]}, {rest[1:]}")
    if picked.startswith(".iloc") and rest.startswith(".iloc[:, "):
        return part._replace(text=frame.atom + picked[:-1] + rest.removeprefix(".iloc[:"))
    return part


def _of_matrix(t: Translator, node: Call, subscripts: list[Node | None], names: bool) -> Code:
    holder, result = t.facts(node.operands[0]), t.facts(node)
    matrix = t.operand(node.operands[0], names=True)
    if not holder.is_number or holder.size is Size.ANY:
        raise NoIdiom
    if names and holder.named and subscripts[0] is None and result.may_be_one:
        raise NoIdiom  # the column of a single row has no name
    are_labels = [_is_label(t, own, holder) for own in subscripts]
    if matrix.form is Form.NAMED and result.is_single and all(are_labels):
        return Code(
            f"{matrix.atom}.loc[{', '.join(t.code(own).text for own in node.operands[1:])}]", Form.SCALAR
        )
    is_column = subscripts[0] is None and are_labels[1] and result.is_several
    if matrix.form is Form.NAMED and is_column and result.named:
        return matrix.then(f"[{t.code(node.operands[1]).text}]", Form.NAMED)
    extents = holder.dims or (None, None)
    places = [
        position(t, own) if _is_position(t.facts(own)) else _stretch(t, own, extent)
        for own, extent in zip(subscripts, extents)
    ]
    kept = sum(not _is_position(t.facts(own)) for own in subscripts)
    dimensions = 2 if result.shape == "matrix" else int(not result.is_single)
    if kept != dimensions or (kept and not result.is_several):
        raise NoIdiom  # R drops a dimension that happens to have one element
    if matrix.form is not Form.NAMED:
        return matrix.then(f"[{', '.join(places)}]", usual_form(result))
    if (kept == 0 and names and result.named) or (kept == 2 and ":" not in places[:1]):
        raise NoIdiom
    part = matrix.then(f".iloc[{', '.join(places)}]", Form.NAMED if kept else Form.SCALAR)
    return part.then(".values", Form.ARRAY) if kept and not result.named else part
