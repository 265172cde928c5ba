"""Arithmetic, comparison and logic, where NumPy and pandas mean what R means."""

from __future__ import annotations

from math import inf

from rformula.porting.analysis.rules import COMPARISONS, ascends
from rformula.porting.reading.scanning import is_call, unbracketed
from rformula.porting.tracing.facts import Facts, Size, Varies
from rformula.porting.writing.code import Binding, Code, Form, NoIdiom, integer, plus, usual_form
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Constant, Node

_ARITHMETIC = {
    "+": ("+", Binding.SUM), "-": ("-", Binding.SUM), "*": ("*", Binding.PRODUCT),
    "/": ("/", Binding.PRODUCT), "%%": ("%", Binding.PRODUCT), "%/%": ("//", Binding.PRODUCT),
    "^": ("**", Binding.POWER),
}  # fmt: skip


@idiom("(", "{", "invisible")
def _brackets(t: Translator, node: Call, names: bool) -> Code:
    if len(node.operands) != 1:
        raise NoIdiom
    return t.translated(node.operands[0], names)


def operands(t: Translator, node: Call, names: bool) -> tuple[list[Code], Form]:
    """The sides, such that nothing is recycled or aligned by label, and the form of the result."""
    result, sides = t.facts(node), [t.facts(operand) for operand in node.operands]
    long = [side for side in sides if not side.is_single]
    if node in t.trace.stretched or any(
        own.shape not in ("vector", "matrix", "factor") for own in (result, *sides)
    ):
        raise NoIdiom
    may_differ = len({side.dims for side in long}) > 1 and any(
        side.varies is Varies.WITH_DATA for side in long
    )
    if may_differ or len({side.shape == "matrix" for side in long}) > 1 or (long and result.is_single):
        raise NoIdiom
    # As in R, the names are those of the first side that has them and is as long as the result.
    givers = [i for i, side in enumerate(sides) if side.named and (not long or not side.is_single)]
    if names and (
        bool(givers) != result.named
        or (result.size is Size.ANY and not givers and any(own.named for own in sides))
    ):
        raise NoIdiom
    giver = givers[0] if names and givers else None
    codes = [t.operand(operand, names=i == giver) for i, operand in enumerate(node.operands)]
    frames = {
        code.rows if code.form is Form.COLUMN else None
        for code, side in zip(codes, sides)
        if not side.is_single
    }
    if len(long) > 1 and any(side.size is Size.ANY for side in long) and (len(frames) > 1 or None in frames):
        raise NoIdiom  # the lengths may come to differ
    if giver is not None or len({code.rows for code in codes if code.form is Form.COLUMN}) > 1:
        codes = [code.by_position() for code in codes]
    forms = {code.form for code in codes}
    return codes, next(form for form in (Form.NAMED, Form.COLUMN, Form.ARRAY, Form.SCALAR) if form in forms)


def _rows(codes: list[Code]) -> str | None:
    """A computed column still has its frame's index."""
    return next((code.rows for code in codes if code.form is Form.COLUMN), None)


@idiom(*_ARITHMETIC)
def _arithmetic(t: Translator, node: Call, names: bool) -> Code:
    result, sides = t.facts(node), [t.facts(operand) for operand in node.operands]
    if not any(side.is_number for side in sides) or not all(
        side.is_number or side.is_logical for side in sides
    ):
        raise NoIdiom
    if result.overflows and len(sides) > 1:
        raise NoIdiom  # NumPy would warn, and its NaN would be taken for NA
    codes, form = operands(t, node, names)
    if len(codes) == 1:
        text = f"{node.name}{codes[0].within(Binding.POWER)}"
        return Code(text, form, Binding.SIGN, codes[0].is_int, rows=codes[0].rows)
    symbol, binding = _ARITHMETIC[str(node.name)]
    divisor = sides[1]
    if (
        symbol in ("/", "%", "//")
        and divisor.is_single
        and not divisor.is_fixed
        and -inf < divisor.least <= 0 <= divisor.most
    ):
        raise NoIdiom  # a count that may be zero, by which Python refuses to divide
    are_ints = all(code.is_int or side.kind != "double" for code, side in zip(codes, sides))
    if (
        symbol == "**"
        and divisor.least < 0
        and codes[1].is_int
        and not isinstance(node.operands[0], Constant)
    ):
        codes[1] = codes[1].as_float()  # NumPy's integers take no negative powers
    elif are_ints and form is not Form.SCALAR and symbol != "/" and result.kind == "double":
        # NumPy's result would be an integer, which later arithmetic or assignment could truncate.
        place = min(range(2), key=lambda i: (sides[i].kind != "double", not codes[i].text.isdigit()))
        codes[place] = codes[place].as_float()
    left = codes[0].within(binding + (symbol == "**"))
    right = codes[1].within(Binding.SIGN if symbol == "**" else binding + 1)
    is_tight = symbol == "**" and all(
        own.replace(".", "").replace("_", "").isalnum() for own in (left, right)
    )
    is_int = symbol not in ("/", "**") and all(code.is_int for code in codes)
    return Code(
        f"{left}**{right}" if is_tight else f"{left} {symbol} {right}",
        form,
        binding,
        is_int,
        rows=_rows(codes),
    )


def _is_wordy(side: Facts) -> bool:
    return side.kind == "character" or side.shape == "factor"


@idiom(*COMPARISONS)
def _three_valued(t: Translator, node: Call, names: bool) -> Code:
    return _comparison(t, node, names, na_as_false=False)


def _comparison(t: Translator, node: Call, names: bool, na_as_false: bool) -> Code:
    """NumPy says False where R says NA, so a side that could be missing is made nullable."""
    if len(node.operands) != 2 or deparse(node.operands[0]) == deparse(node.operands[1]):
        raise NoIdiom
    sides = [t.facts(operand) for operand in node.operands]
    if any(map(_is_wordy, sides)) and not (
        all(map(_is_wordy, sides)) and node.name in ("==", "!=") and sides[1].is_single
    ):
        raise NoIdiom  # R collates text by locale, and compares a number with text as text
    if all(isinstance(operand, Constant) for operand in node.operands):
        raise NoIdiom
    codes, form = operands(t, node, names)
    for i, side in enumerate(sides):
        may_be_list = side.is_text and codes[i].form is Form.ARRAY
        if may_be_list or not (side.complete or na_as_false):
            if form is Form.NAMED or t.facts(node).shape == "matrix":
                raise NoIdiom
            codes[i] = Code(f"{t.imported('nullable')}({codes[i].text.removesuffix('.values')})")
            form = Form.SCALAR if form is Form.SCALAR else Form.ARRAY
    if form is Form.ARRAY:
        codes = [code.by_position() for code in codes]
    left, right = (code.within(Binding.COMPARISON + 1) for code in codes)
    right = {"True": "1", "False": "0"}.get(right, right)
    return Code(f"{left} {node.name} {right}", form, Binding.COMPARISON, rows=_rows(codes))


def _both(name: str | None, codes: list[Code], form: Form) -> Code:
    binding = Binding.BIT_AND if name == "&" else Binding.BIT_OR
    return Code(
        f"{codes[0].within(binding)} {name} {codes[1].within(binding + 1)}", form, binding, rows=_rows(codes)
    )


def _negated(code: Code) -> Code:
    for symbol, opposite in ((" == ", " != "), (" != ", " == "), (" is ", " is not ")):
        if (
            code.binding is Binding.COMPARISON
            and code.text.count(symbol) == 1
            and code.text.endswith(" None") == (symbol == " is ")
        ):
            head, _, tail = code.text.partition(symbol)
            if (
                head.count("(") == head.count(")")
                and head.count("[") == head.count("]")
                and head.count('"') % 2 == 0
                and "'" not in head
            ):
                return code._replace(text=head + opposite + tail)
    return Code(f"not {code.within(Binding.NOT)}", Form.SCALAR, Binding.NOT)


@idiom("&", "|", "!")
def _logic(t: Translator, node: Call, names: bool) -> Code:
    """pandas' nullable logicals follow R's three-valued logic."""
    result = t.facts(node)
    if not all(t.facts(operand).is_logical for operand in node.operands):
        raise NoIdiom
    codes, form = operands(t, node, names)
    if not result.complete and (result.shape == "matrix" or form is Form.NAMED):
        raise NoIdiom
    if not result.complete and form is Form.COLUMN:
        codes, form = [code.by_position() for code in codes], Form.ARRAY
    if node.name != "!":
        return _both(node.name, codes, form)
    if form is Form.SCALAR and result.complete:
        return _negated(codes[0])
    if form is Form.SCALAR or (form is Form.ARRAY and result.size is Size.ANY):
        raise NoIdiom  # `~` makes a number of a single Python bool
    return Code(f"~{codes[0].within(Binding.SIGN)}", form, Binding.SIGN, rows=_rows(codes))


def where_true(t: Translator, node: Node) -> Code:
    """A logical vector for a use, such as `which`, to which NA is as good as FALSE."""
    node = unbracketed(node)
    if not t.facts(node).complete and isinstance(node, Call) and node not in t.analysis.variables:
        if node.name in COMPARISONS - {"!="}:
            return _comparison(t, node, False, na_as_false=True)
        if node.name in ("&", "|"):
            codes = [where_true(t, operand) for operand in node.operands]
            if all(code.form is Form.COLUMN for code in codes) and codes[0].rows == codes[1].rows:
                return _both(node.name, codes, Form.COLUMN)
    return t.operand(node)


def condition(t: Translator, node: Node) -> Code:
    """The test of an `if` or a `while`. An NA stops R there, and pandas' NA stops Python."""
    node, facts = unbracketed(node), t.facts(node)
    if isinstance(node, Call) and node not in t.analysis.variables:
        if node.name in ("&&", "||"):
            word, binding = ("and", Binding.AND) if node.name == "&&" else ("or", Binding.OR)
            left, right = (condition(t, operand).within(binding) for operand in node.operands)
            return Code(f"{left} {word} {right}", Form.SCALAR, binding)
        if node.name == "!":
            return _negated(condition(t, node.operands[0]))
    code = t.value(node, names=False)
    if code.form is Form.SCALAR and (facts.is_logical or (facts.is_number and facts.complete)):
        return code
    return Code(f"{t.use('R')}.holds({code.text})", Form.SCALAR)


@idiom("&&", "||")
def _short_circuit(t: Translator, node: Call, names: bool) -> Code:
    if not all(t.facts(own).complete and t.facts(own).is_logical for own in node.operands):
        raise NoIdiom
    return condition(t, node)


@idiom("if")
def _choice(t: Translator, node: Call, names: bool) -> Code:
    test, *branches = node.operands
    codes = [t.stored(branch) for branch in branches]
    yes, no = codes[0].within(Binding.OR), codes[1].within(Binding.CHOICE) if codes[1:] else "None"
    text = f"{yes} if {condition(t, test).within(Binding.OR)} else {no}"
    if (yes, no) == ("True", "False"):
        return Code(f"{t.use('bool')}({condition(t, test).text})", Form.SCALAR)
    owner = next(
        filter(None, (code.owner for code in codes if code.owner in t.earlier.edited)),
        codes[0].owner or codes[-1].owner,
    )
    is_int = len(codes) == 2 and all(code.is_int for code in codes)
    return Code(text, usual_form(t.facts(node)), Binding.CHOICE, is_int, owner)


@idiom("%*%")
def _matrix_product(t: Translator, node: Call, names: bool) -> Code:
    sides = [t.facts(operand) for operand in node.operands]
    if not all(side.shape == "matrix" and side.is_number and not side.named for side in sides):
        raise NoIdiom
    left, right = map(t.operand, node.operands)
    left = left if any(side.kind == "double" for side in sides) else left.as_float()
    return Code(f"{left.within(Binding.PRODUCT)} @ {right.within(Binding.SIGN)}", Form.ARRAY, Binding.PRODUCT)


def ascending_range(t: Translator, node: Node) -> tuple[Code, Code]:
    """The first and the last of `a:b`, `seq_len(n)` or `seq_along(x)`, where it cannot count downwards."""
    node = unbracketed(node)
    if (
        not isinstance(node, Call)
        or node in t.analysis.variables
        or any(label for label, _ in node.arguments)
    ):
        raise NoIdiom
    if node.name == "seq_len" and len(node.operands) == 1:
        return integer(1), t.whole(node.operands[0])
    if node.name == "seq_along" and len(node.operands) == 1:
        return integer(1), length(t, node.operands[0])
    if not is_call(node, ":", "seq") or len(node.operands) != 2:
        raise NoIdiom
    if not (
        ascends(*map(t.facts, node.operands)) or (t.facts(node).is_fixed and node not in t.trace.descending)
    ):
        raise NoIdiom
    return t.whole(node.operands[0]), t.whole(node.operands[1])


def length(t: Translator, node: Node) -> Code:
    facts, code = t.facts(node), t.code(node)
    is_sized = code.form in (Form.COLUMN, Form.NAMED, Form.LITERAL, Form.RECORD) or facts.shape in (
        "list",
        "factor",
    )
    if facts.shape == "frame":
        text = f"{code.atom}.shape[1]"
    elif facts.shape == "matrix":
        text = f"{code.atom}.size"
    elif is_sized or (facts.shape == "vector" and facts.is_several):
        text = f"{t.use('len')}({code.text})"
    else:
        text = f"{t.use('R')}.length({code.text})"
    return Code(text, Form.SCALAR, is_int=True)


@idiom(":", "seq_len", "seq_along")
def _sequence(t: Translator, node: Call, names: bool) -> Code:
    if not t.facts(node).is_several or t.facts(node).kind != "integer":
        raise NoIdiom
    first, last = ascending_range(t, node)
    start = f"{first.text}, " * (first.text != "0")
    return Code(f"{t.use('np')}.arange({start}{plus(last, 1)})", Form.ARRAY, is_int=True)
