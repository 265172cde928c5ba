"""`$`, `[[` and `[`, counted from zero where that is sure to pick the same elements."""

from __future__ import annotations

from numbers import Real

import numpy as np
import pandas as pd

from rformula.base.result import python_name
from rformula.porting.code import Code, Form, NoIdiom, string, usual_form
from rformula.porting.expressions import Translator, idiom
from rformula.porting.operators import ascending_range, plus
from rformula.syntax.tree import Call, Constant, Node


def member_name(node: Node) -> str:
    return str(node.value if isinstance(node, Constant) else getattr(node, "name", ""))


def _full_name(written: str, names: list[str]) -> str:
    matches = [written] if written in names else [name for name in names if name.startswith(written)]
    if len(matches) != 1:
        raise NoIdiom
    return matches[0]


@idiom("$")
def _member(t: Translator, node: Call, names: bool) -> Code:
    holder, written = t.seen(node.operands[0]), member_name(node.operands[1])
    if holder.shape == "result":
        field = python_name(_full_name(written, list(holder.example.r_fields)))
        return _field(t, t.code(node.operands[0]), field, getattr(holder.example, field), node, names)
    if holder.shape not in ("frame", "list") or (holder.shape == "list" and not holder.named):
        raise NoIdiom
    key = f"[{string(_full_name(written, list(holder.example.names)))}]"
    owner = t.code(node.operands[0])
    return (
        t.column(owner, key, node) if holder.shape == "frame" else owner.then(key, usual_form(t.seen(node)))
    )


def _field(t: Translator, result: Code, field: str, value: object, node: Call, names: bool) -> Code:
    """A field is in a usual form unless it is one of the few with a class of their own."""
    seen = t.seen(node)
    if callable(value) and seen.shape not in ("function", "result"):  # such as the deviance of an lm
        raise NoIdiom
    is_usual = isinstance(value, pd.Series | pd.DataFrame | np.ndarray) or (
        isinstance(value, Real | str) and not seen.named
    )
    form = (
        usual_form(seen)
        if is_usual
        else Form.SCALAR
        if isinstance(value, Real) and not names
        else Form.OPAQUE
    )
    return Code(f"{result.atom}.{field}", form)


def position(t: Translator, node: Node) -> str:
    if t.seen(node).kind == "logical" or t.seen(node).least < 1:
        raise NoIdiom
    return plus(t.whole(node), -1)


def _stretch(t: Translator, node: Node | None) -> str:
    """A subscript that Python writes as a slice."""
    if node is None:
        return ":"
    if (
        isinstance(node, Call)
        and node.name == "-"
        and [getattr(own, "value", None) for own in node.operands] == [1]
    ):
        return "1:"
    if t.seen(node).least < 1:
        raise NoIdiom
    first, last = ascending_range(t, node)
    start = plus(first, -1)
    gap = " " * (" " in start + last.text)
    return f"{'' if start == '0' else start + gap}:{gap}{last.text}"


def _positions(t: Translator, node: Node | None) -> str:
    return (
        position(t, node)
        if node is not None and t.seen(node).is_single and t.seen(node).least >= 1
        else _stretch(t, node)
    )


def mask(t: Translator, node: Node, length: int) -> str:
    """A logical subscript that can hold no NA, for which R would add rows of NA."""
    seen = t.seen(node)
    if (
        seen.kind != "logical"
        or seen.shape != "vector"
        or len(seen.example) != length
        or t.may_be_missing(node)
    ):
        raise NoIdiom
    return t.operand(node).text


def _is_text(t: Translator, node: Node | None) -> bool:
    return node is not None and t.seen(node).kind == "character" and t.seen(node).shape == "vector"


@idiom("[[")
def _item(t: Translator, node: Call, names: bool) -> Code:
    if len(node.arguments) != 2 or len(node.operands) != 2 or t.seen(node).shape == "null":
        raise NoIdiom
    holder, index = t.seen(node.operands[0]), node.operands[1]
    if holder.shape == "frame":
        return _frame_columns(t, node, t.code(node.operands[0]), index)
    if holder.shape == "list" and holder.named == _is_text(t, index):
        key = t.code(index, names=False).text if holder.named else position(t, index)
        return t.code(node.operands[0]).then(f"[{key}]", usual_form(t.seen(node)))
    return _elements(t, node, names=False)


@idiom("[")
def _subscripted(t: Translator, node: Call, names: bool) -> Code:
    holder = t.seen(node.operands[0])
    if any(argument.name for argument in node.arguments) or (
        t.seen(node).has_na and t.seen(node).kind and not holder.has_na
    ):
        raise NoIdiom  # `drop`, or a subscript beyond the end
    subscripts = [argument.value for argument in node.arguments[1:]]
    if holder.shape == "frame":
        return _of_frame(t, node, subscripts)
    if holder.shape == "matrix" and len(subscripts) == 2:
        return _of_matrix(t, node, subscripts, names)
    return _elements(t, node, names)


def _elements(t: Translator, node: Call, names: bool) -> Code:
    if len(node.arguments) != 2 or len(node.operands) != 2:
        raise NoIdiom
    vector, index = node.operands
    holder, result = t.seen(vector), t.seen(node)
    if holder.shape != "vector" or holder.shortest < 2:
        raise NoIdiom
    code = t.operand(vector, names=True)
    labelled = code.form in (Form.NAMED, Form.COLUMN)
    if t.seen(index).is_single and (_is_text(t, index) or t.seen(index).least >= 1):
        if _is_text(t, index) and not _has_text_labels(holder.example):
            raise NoIdiom
        key, by = (
            (t.code(index, names=False).text, "")
            if _is_text(t, index)
            else (position(t, index), ".iloc" * labelled)
        )
        if names and result.named:
            return code.then(f"{by}[[{key}]]", Form.NAMED)
        return Code(f"{code.atom}{by}[{key}]", Form.SCALAR)
    if result.shortest < 2 and not result.named:
        raise NoIdiom  # a variable would hold it as a single value
    if t.seen(index).kind == "logical":
        picked = f"[{mask(t, index, len(holder.example))}]"
    else:
        picked = f"{'.iloc' * labelled}[{_stretch(t, index)}]"
    # The rows are no longer those of the whole frame, so the result may not be aligned with its columns.
    return code.then(picked, code.form)._replace(owner=None if code.form is Form.COLUMN else code.owner)


def _has_text_labels(vector: object) -> bool:
    labels = getattr(vector, "attributes", {}).get("names")
    return labels is not None and not (isinstance(labels, pd.Index) and labels.dtype.kind in "iu")


def _frame_columns(t: Translator, node: Call, frame: Code, index: Node | None) -> Code:
    if index is None:
        return frame
    is_one = t.seen(node).shape != "frame"
    if _is_text(t, index):
        key = t.code(index, names=False)
        subscript = f"[[{key.text}]]" if key.form is Form.SCALAR and not is_one else f"[{key.text}]"
    elif is_one:
        subscript = f".iloc[:, {position(t, index)}]"
    else:
        subscript = f".iloc[:, {_stretch(t, index)}]"
    return t.column(frame, subscript, node) if is_one else frame.then(subscript, Form.FRAME)


def _of_frame(t: Translator, node: Call, subscripts: list[Node | None]) -> Code:
    frame, holder = t.code(node.operands[0]), t.seen(node.operands[0]).example
    rows, columns = subscripts if len(subscripts) == 2 else (None, subscripts[0])
    if rows is not None:
        if t.seen(node).is_single and columns is not None:
            column = _frame_columns(t, node, frame, columns)
            return Code(f"{column.text}.iloc[{position(t, rows)}]", Form.SCALAR)
        if t.seen(rows).kind == "logical":
            picked = f"[{mask(t, rows, holder.row_count)}]"
        elif t.seen(rows).shape != "vector" or t.seen(rows).example.data.max(initial=0) > holder.row_count:
            raise NoIdiom
        else:
            picked = (
                f".iloc[[{position(t, rows)}]]"
                if t.seen(rows).is_single and t.seen(rows).least >= 1
                else f".iloc[{_stretch(t, rows)}]"
            )
        frame = Code(frame.atom + picked, Form.FRAME)
    return _frame_columns(t, node, frame, columns)


def _of_matrix(t: Translator, node: Call, subscripts: list[Node | None], names: bool) -> Code:
    matrix, result = t.operand(node.operands[0], names=True), t.seen(node)
    if matrix.form is Form.NAMED:
        if not result.is_single or (names and result.named):
            raise NoIdiom
        if all(_is_text(t, own) for own in subscripts):
            labels = ", ".join(t.code(own, names=False).text for own in node.operands[1:])
            return Code(f"{matrix.atom}.loc[{labels}]", Form.SCALAR)
        return Code(
            f"{matrix.atom}.iloc[{', '.join(position(t, own) for own in node.operands[1:])}]", Form.SCALAR
        )
    places = [_positions(t, own) for own in subscripts]
    if (result.shape == "matrix") != all(":" in place for place in places):
        raise NoIdiom  # R drops a dimension that happens to have one element
    return matrix.then(f"[{', '.join(places)}]", usual_form(result))
