"""Arithmetic, comparison and logic, where NumPy and pandas mean what R means."""

from __future__ import annotations

from rformula.porting.code import Binding, Code, Form, NoIdiom, usual_form
from rformula.porting.expressions import Translator, idiom
from rformula.syntax.tree import Call, Constant, Node

_ARITHMETIC = {
    "+": ("+", Binding.SUM), "-": ("-", Binding.SUM), "*": ("*", Binding.PRODUCT), "/": ("/", Binding.PRODUCT),
    "%%": ("%", Binding.PRODUCT), "%/%": ("//", Binding.PRODUCT), "^": ("**", Binding.POWER),
}  # fmt: skip


@idiom("(")
def _brackets(t: Translator, node: Call, names: bool) -> Code:
    return t.translated(node.operands[0], names)


def _operands(t: Translator, node: Call, names: bool) -> tuple[list[Code], Form]:
    """Both sides, such that nothing is recycled and nothing is aligned by label, and the form of the result."""
    result, sides = t.seen(node), [t.seen(operand) for operand in node.operands]
    long = [side for side in sides if not side.is_single]
    if any(side.shape not in ("vector", "matrix", "factor") for side in (result, *sides)):
        raise NoIdiom
    if len({(side.shape == "matrix", side.length, side.example.dim, len(side.example)) for side in long}) > 1:
        raise NoIdiom
    # As in R, the names are those of the first side that has them and is as long as the result.
    givers = [i for i, side in enumerate(sides) if side.named and side.length == result.length]
    giver = givers[0] if names and result.named and givers else None
    codes = [t.operand(operand, names=i == giver) for i, operand in enumerate(node.operands)]
    frames = {code.owner for code in codes if code.form is Form.COLUMN}
    if len(frames) > 1 or None in frames or giver is not None:
        codes = [code.then(".values", Form.ARRAY) if code.form is Form.COLUMN else code for code in codes]
    forms = {code.form for code in codes}
    return codes, next(form for form in (Form.NAMED, Form.COLUMN, Form.ARRAY, Form.SCALAR) if form in forms)


def _owner(codes: list[Code]) -> str | None:
    """A computed column still has its frame's index."""
    return next((code.owner for code in codes if code.form is Form.COLUMN), None)


@idiom(*_ARITHMETIC)
def _arithmetic(t: Translator, node: Call, names: bool) -> Code:
    if t.seen(node).has_nan or not all(
        t.seen(operand).kind in ("integer", "double", "logical") for operand in node.operands
    ):
        raise NoIdiom
    codes, form = _operands(t, node, names)
    sides = [t.seen(operand) for operand in node.operands]
    if any(side.shape == "factor" for side in sides) or all(side.kind == "logical" for side in sides):
        raise NoIdiom
    if len(codes) == 1:
        return codes[0]._replace(text=f"{node.name}{codes[0].within(Binding.SIGN)}", binding=Binding.SIGN)
    symbol, binding = _ARITHMETIC[str(node.name)]
    if (
        form is Form.SCALAR
        and symbol in ("/", "%", "//")
        and abs(t.seen(node).example.data[0]) == float("inf")
    ):
        raise NoIdiom  # Python refuses to divide by zero
    are_ints = all(code.is_int or side.kind != "double" for code, side in zip(codes, sides))
    if are_ints and form is not Form.SCALAR and symbol != "/" and t.seen(node).kind == "double":
        codes, are_ints = _with_a_float(codes, node.operands), False
    left, right = (
        codes[0].within(binding + (symbol == "**")),
        codes[1].within(Binding.SIGN if symbol == "**" else binding + 1),
    )
    text = f"{left}**{right}" if symbol == "**" else f"{left} {symbol} {right}"
    is_int = symbol not in ("/", "**") and all(code.is_int for code in codes)
    return Code(text, form, binding, is_int, _owner(codes))


def _with_a_float(codes: list[Code], operands: list[Node]) -> list[Code]:
    """R's result is a double, and NumPy's would be an integer, which later arithmetic could truncate."""
    literals = [i for i, operand in enumerate(operands) if isinstance(operand, Constant) and codes[i].is_int]
    place = (
        literals[0] if literals else next(i for i, code in enumerate(codes) if code.form is Form.SCALAR or i)
    )
    code = codes[place]
    text = (
        f"{code.text}.0"
        if literals
        else f"float({code.text})"
        if code.form is Form.SCALAR
        else f"{code.atom}.astype(float)"
    )
    return [
        own._replace(text=text, binding=Binding.ATOM, is_int=False) if i == place else own
        for i, own in enumerate(codes)
    ]


@idiom("==", "!=", "<", ">", "<=", ">=")
def comparison(t: Translator, node: Call, names: bool, in_condition: bool = False) -> Code:
    """NumPy says False where R says NA, so a side that could be missing is made nullable."""
    sides = [t.seen(operand) for operand in node.operands]
    are_text = [side.kind == "character" or side.shape == "factor" for side in sides]
    if any(are_text) and (not all(are_text) or node.name not in ("==", "!=") or not sides[1].is_single):
        raise NoIdiom
    codes, form = _operands(t, node, names)
    for i, operand in enumerate(node.operands):
        if t.may_be_missing(operand) and not in_condition:
            if form is Form.NAMED or t.seen(node).shape == "matrix":
                raise NoIdiom
            codes[i] = Code(f"{t.imported('nullable')}({codes[i].text.removesuffix('.values')})")
            form = Form.SCALAR if form is Form.SCALAR else Form.ARRAY
    if form is Form.ARRAY:
        codes = [code.then(".values", Form.ARRAY) if code.form is Form.COLUMN else code for code in codes]
    left, right = (code.within(Binding.COMPARISON + 1) for code in codes)
    if right in ("True", "False"):
        right = str(int(right == "True"))
    return Code(f"{left} {node.name} {right}", form, Binding.COMPARISON, owner=_owner(codes))


@idiom("&", "|", "!")
def _logic(t: Translator, node: Call, names: bool) -> Code:
    if any(t.seen(operand).kind != "logical" for operand in node.operands):
        raise NoIdiom
    codes, form = _operands(t, node, names)
    if form is Form.COLUMN and t.may_be_missing(node):
        codes, form = (
            [code.then(".values", Form.ARRAY) if code.form is Form.COLUMN else code for code in codes],
            Form.ARRAY,
        )
    if node.name == "!":
        if form is Form.SCALAR and t.may_be_missing(node):
            raise NoIdiom
        word, binding = ("not ", Binding.NOT) if form is Form.SCALAR else ("~", Binding.SIGN)
        return Code(word + codes[0].within(binding), form, binding, owner=_owner(codes))
    binding = Binding.BIT_AND if node.name == "&" else Binding.BIT_OR
    text = f"{codes[0].within(binding)} {node.name} {codes[1].within(binding + 1)}"
    return Code(text, form, binding, owner=_owner(codes))


def condition(t: Translator, node: Node) -> Code:
    """The test of an `if` or a `while`. R stops at an NA there, so a script that runs has none."""
    if isinstance(node, Call) and node.name not in t.functions:
        try:
            if node.name == "(":
                return condition(t, node.operands[0])
            if node.name in ("&&", "||"):
                word, binding = ("and", Binding.AND) if node.name == "&&" else ("or", Binding.OR)
                left, right = (condition(t, operand).within(binding) for operand in node.operands)
                return Code(f"{left} {word} {right}", Form.SCALAR, binding)
            if node.name == "!":
                return Code(
                    f"not {condition(t, node.operands[0]).within(Binding.NOT)}", Form.SCALAR, Binding.NOT
                )
            if node.name in ("==", "!=", "<", ">", "<=", ">="):
                return comparison(t, node, False, in_condition=True)
        except NoIdiom:
            pass
    return t.code(node, names=False)


@idiom("&&", "||")
def _short_circuit(t: Translator, node: Call, names: bool) -> Code:
    if t.may_be_missing(node) or any(
        t.seen(operand).kind not in ("logical", None) for operand in node.operands
    ):
        raise NoIdiom
    return condition(t, node)


@idiom("if")
def _choice(t: Translator, node: Call, names: bool) -> Code:
    test, *branches = node.operands
    yes, no, *_ = [*(t.stored(branch).within(Binding.OR) for branch in branches), "None"]
    return Code(
        f"{yes} if {condition(t, test).within(Binding.OR)} else {no}",
        usual_form(t.seen(node)),
        Binding.CHOICE,
    )


@idiom("{")
def _lone_statement(t: Translator, node: Call, names: bool) -> Code:
    if len(node.operands) != 1:
        raise NoIdiom
    return t.translated(node.operands[0], names)


@idiom("%*%")
def _matrix_product(t: Translator, node: Call, names: bool) -> Code:
    if any(t.seen(operand).shape != "matrix" or t.seen(operand).named for operand in node.operands):
        raise NoIdiom
    left, right = map(t.operand, node.operands)
    return Code(f"{left.within(Binding.PRODUCT)} @ {right.within(Binding.SIGN)}", Form.ARRAY, Binding.PRODUCT)


def plus(code: Code, amount: int) -> str:
    """An integer expression moved by a constant, as simply as it can be written."""
    head, _, last = code.text.rpartition(" ")
    if last.lstrip("-").isdigit() and (
        not head or (code.binding is Binding.SUM and head[-2:] in (" +", " -"))
    ):
        amount += int(head[-1:] + last)
        if not head:
            return str(amount)
        code = code._replace(text=head[:-2])
    return f"{code.within(Binding.SUM)} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else code.text


def ascending_range(t: Translator, node: Node) -> tuple[Code, Code]:
    """The first and last of `a:b` or `seq_len(n)`, where they were always whole and in order."""
    while isinstance(node, Call) and node.name == "(":
        node = node.operands[0]
    if not isinstance(node, Call) or node.name in t.functions:
        raise NoIdiom
    one = Code("1", Form.SCALAR, is_int=True)
    if node.name == "seq_len" and len(node.arguments) == 1:
        return one, t.whole(node.operands[0])
    if (
        node.name == "seq_along"
        and t.seen(node.operands[0]).shape in ("vector", "list")
        and not t.seen(node.operands[0]).is_single
    ):
        return one, Code(f"len({t.code(node.operands[0]).text})", Form.SCALAR, is_int=True)
    if node.name != ":" or t.seen(node).descends:
        raise NoIdiom
    return t.whole(node.operands[0]), t.whole(node.operands[1])


@idiom(":", "seq_len")
def _sequence(t: Translator, node: Call, names: bool) -> Code:
    if t.seen(node).shortest < 2:
        raise NoIdiom
    first, last = ascending_range(t, node)
    return Code(f"{t.module('np')}.arange({first.text}, {plus(last, 1)})", Form.ARRAY, is_int=True)
