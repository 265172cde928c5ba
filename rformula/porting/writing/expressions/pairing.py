"""The sides of an elementwise operation, where NumPy and pandas pair their elements as R does."""

from __future__ import annotations

from rformula.porting.tracing.facts import Facts, Size, Varies
from rformula.porting.writing.code import Code, Form, NoIdiom
from rformula.porting.writing.translator import Translator
from rformula.syntax.tree import Call


def paired(t: Translator, node: Call, names: bool) -> tuple[list[Code], Form]:
    """The sides, such that nothing is recycled or aligned by label, and the form of the result."""
    result, sides = t.facts(node), [t.facts(operand) for operand in node.operands]
    if node in t.trace.stretched or not _are_of_one_shape(result, sides):
        raise NoIdiom
    giver = _giver_of_names(result, sides) if names else None
    codes = [t.operand(operand, names=place == giver) for place, operand in enumerate(node.operands)]
    long = [(code, side) for code, side in zip(codes, sides) if not side.is_single]
    frames = {code.rows if code.form is Form.COLUMN else None for code, _ in long}
    are_of_one_frame = len(frames) == 1 and None not in frames
    if len(long) > 1 and any(side.size is Size.ANY for _, side in long) and not are_of_one_frame:
        raise NoIdiom  # the lengths may come to differ
    if giver is not None or len({code.rows for code in codes if code.form is Form.COLUMN}) > 1:
        codes = [code.by_position() for code in codes]
    forms = {code.form for code in codes}
    return codes, next(form for form in (Form.NAMED, Form.COLUMN, Form.ARRAY, Form.SCALAR) if form in forms)


def _are_of_one_shape(result: Facts, sides: list[Facts]) -> bool:
    if any(own.shape not in ("vector", "matrix", "factor") for own in (result, *sides)):
        return False
    long = [side for side in sides if not side.is_single]
    if len({side.dims for side in long}) > 1 and any(side.varies is Varies.WITH_DATA for side in long):
        return False
    return len({side.shape == "matrix" for side in long}) < 2 and not (long and result.is_single)


def _giver_of_names(result: Facts, sides: list[Facts]) -> int | None:
    """As in R, the names are those of the first side that has them and is as long as the result."""
    named = [place for place, side in enumerate(sides) if side.named]
    are_single = all(side.is_single for side in sides)
    givers = [place for place in named if are_single or not sides[place].is_single]
    may_be_one = result.shape == "vector" and (result.size is Size.ANY or result.may_be_one)
    if bool(givers) != result.named or (may_be_one and named[:1] != givers[:1]):
        raise NoIdiom
    return givers[0] if givers else None


def rows_of(codes: list[Code]) -> str | None:
    """A computed column still has its frame's index."""
    return next((code.rows for code in codes if code.form is Form.COLUMN), None)
