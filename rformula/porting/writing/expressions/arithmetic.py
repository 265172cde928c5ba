"""Arithmetic, where NumPy gives the number that R gives, and of the same type."""

from __future__ import annotations

from itertools import permutations

from rformula.porting.analysis.numbers import may_make_nan, may_stay_int
from rformula.porting.tracing.facts import Doubles, Facts, Reach, Varies
from rformula.porting.writing.code import Binding, Code, Form, NoIdiom
from rformula.porting.writing.expressions.arguments import only_arguments
from rformula.porting.writing.expressions.pairing import paired, rows_of
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.tree import Call, Constant

_OPERATORS = {
    "+": ("+", Binding.SUM), "-": ("-", Binding.SUM), "*": ("*", Binding.PRODUCT),
    "/": ("/", Binding.PRODUCT), "%%": ("%", Binding.PRODUCT), "%/%": ("//", Binding.PRODUCT),
    "^": ("**", Binding.POWER),
}  # fmt: skip
_UFUNCS = {
    name: name for name in ("sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh")
}
_UFUNCS |= {"floor": "floor", "ceiling": "ceil", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}


def _risks_nan(t: Translator, node: Call) -> bool:
    """The NaN that NumPy makes would be taken for NA, and pandas' nullable numbers turn R's into NA."""
    result, sides = t.facts(node), [t.facts(operand) for operand in node.operands]
    if result.varies is not Varies.WITH_DATA:
        return result.reach > Reach.FINITE
    return may_make_nan(str(node.name), sides) or any(
        one.reach > Reach.FINITE and not (other.is_single or other.is_plain)
        for one, other in permutations(sides, 2)
    )


@idiom(*_OPERATORS)
def _arithmetic(t: Translator, node: Call, names: bool) -> Code:
    result, sides = t.facts(node), [t.facts(operand) for operand in node.operands]
    numbers = [side for side in sides if not side.is_logical]
    if not numbers or not all(side.is_number for side in numbers):
        raise NoIdiom
    if len(sides) == 1:
        (code,), form = paired(t, node, names)
        return Code(
            f"{node.name}{code.within(Binding.POWER)}", form, Binding.SIGN, code.is_int, rows=code.rows
        )
    if _risks_nan(t, node) or (node.name == "*" and _may_overflow(result, sides)):
        raise NoIdiom
    symbol, binding = _OPERATORS[str(node.name)]
    codes, form = paired(t, node, names)
    if (place := _side_to_float(t, node, codes)) is not None:
        codes[place] = codes[place].as_float()
    is_int = symbol not in ("/", "**") and all(code.is_int for code in codes)
    if symbol != "**":
        text = f"{codes[0].within(binding)} {symbol} {codes[1].within(binding + 1)}"
    else:
        texts = codes[0].within(binding + 1), codes[1].within(Binding.SIGN)
        are_simple = all(own.replace(".", "").replace("_", "").isalnum() for own in texts)
        text = ("**" if are_simple else " ** ").join(texts)
    return Code(text, form, binding, is_int, rows=rows_of(codes))


def _may_overflow(result: Facts, sides: list[Facts]) -> bool:
    """A product of R's integers is NA beyond two thousand million, which two columns soon reach."""
    are_integers = all(side.kind == "integer" for side in sides)
    return are_integers and result.varies is Varies.WITH_DATA and not all(side.is_int for side in sides)


def _side_to_float(t: Translator, node: Call, codes: list[Code]) -> int | None:
    """Where R's result is a double, NumPy's must not be an integer, which wraps round and prints in full."""
    result, sides = t.facts(node), [t.facts(operand) for operand in node.operands]
    if node.name == "/" or result.kind != "double":
        return None
    if result.varies is Varies.WITH_DATA:
        if any(side.doubles is Doubles.IN_BOTH for side in sides):
            return None
        if node.name == "^":
            return 1
        places = [] if may_stay_int(sides) else [i for i in (0, 1) if sides[i].doubles is Doubles.IN_R]
        if not all(sides[i].is_single and sides[i].complete for i in places):
            raise NoIdiom
    elif node.name == "^" and sides[1].least < 0 and codes[1].is_int:
        return None if isinstance(node.operands[0], Constant) else 1  # NumPy's integers take no such power
    else:
        are_ints = all(code.is_int or side.kind != "double" for code, side in zip(codes, sides))
        is_array = any(code.form is not Form.SCALAR for code in codes)
        places = [0, 1] if are_ints and is_array else []
    return min(places, key=lambda i: (sides[i].kind != "double", not codes[i].text.isdigit()), default=None)


@idiom("%*%")
def _matrix_product(t: Translator, node: Call, names: bool) -> Code:
    sides = [t.facts(operand) for operand in node.operands]
    are_plain = all(side.shape == "matrix" and side.is_number and not side.named for side in sides)
    if not are_plain or _risks_nan(t, node):
        raise NoIdiom
    left, right = map(t.operand, node.operands)
    left = left if any(side.doubles is Doubles.IN_BOTH for side in sides) else left.as_float()
    return Code(f"{left.within(Binding.PRODUCT)} @ {right.within(Binding.SIGN)}", Form.ARRAY, Binding.PRODUCT)


@idiom("abs", *_UFUNCS)
def _elementwise(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    facts = t.facts(x)
    may_be_ints = facts.doubles is not Doubles.IN_BOTH  # which NumPy leaves so, where R makes doubles
    if not facts.is_number or _risks_nan(t, node) or (node.name in ("floor", "ceiling") and may_be_ints):
        raise NoIdiom
    code = t.operand(x, names)
    if node.name == "abs":
        return Code(f"{t.use('abs')}({code.text})", code.form, is_int=code.is_int, rows=code.rows)
    return Code(f"{t.use('np')}.{_UFUNCS[str(node.name)]}({code.text})", code.form, rows=code.rows)
