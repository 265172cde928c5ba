"""R's everyday functions as NumPy and pandas have them, where they mean the same."""

from __future__ import annotations

from rformula.porting.calls import formula_text
from rformula.porting.code import Code, Form, NoIdiom, string
from rformula.porting.expressions import Translator, idiom
from rformula.syntax.names import make_name
from rformula.syntax.tree import Call, Constant, Node, Symbol

_UFUNCS = {
    name: name
    for name in ("sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh", "abs")
}
_UFUNCS |= {"floor": "floor", "ceiling": "ceil", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_SUMMARIES = {
    "mean": "mean",
    "sum": "sum",
    "sd": "std",
    "var": "var",
    "min": "min",
    "max": "max",
    "median": "median",
}


def _only_argument(node: Call) -> Node:
    if len(node.arguments) != 1 or node.arguments[0].name not in (None, "x") or not node.operands:
        raise NoIdiom
    return node.operands[0]


@idiom(*_UFUNCS)
def _elementwise(t: Translator, node: Call, names: bool) -> Code:
    x = _only_argument(node)
    if not t.seen(x).is_number or t.seen(x).shape == "factor" or t.seen(node).has_nan:
        raise NoIdiom
    code = t.operand(x, names)
    if code.form is Form.FRAME:
        raise NoIdiom
    function = "abs" if node.name == "abs" else f"{t.module('np')}.{_UFUNCS[str(node.name)]}"
    return Code(f"{function}({code.text})", code.form, owner=code.owner if code.form is Form.COLUMN else None)


@idiom(*_SUMMARIES)
def _summary(t: Translator, node: Call, names: bool) -> Code:
    """pandas skips missing values unless told not to, and NumPy never does."""
    x, *others = node.arguments
    flags = [argument.value for argument in others if argument.name == "na.rm"]
    if x.name or x.value is None or len(flags) < len(others) or t.seen(x.value).shape != "vector":
        raise NoIdiom
    seen, method = t.seen(x.value), _SUMMARIES[str(node.name)]
    skips = bool(flags) and t.code(flags[0] or node).text != "False"
    if (
        seen.shortest < 2
        or seen.kind == "character"
        or t.seen(node).has_nan
        or (skips and t.code(flags[0] or node).text != "True")
    ):
        raise NoIdiom
    code, may_be_missing = t.operand(x.value, names=True), t.may_be_missing(x.value)
    if code.form in (Form.COLUMN, Form.NAMED) and (seen.is_number or method in ("mean", "sum")):
        return Code(f"{code.atom}.{method}({'skipna=False' * (may_be_missing and not skips)})", Form.SCALAR)
    if (may_be_missing and seen.kind != "double") or (
        seen.kind == "logical" and method not in ("mean", "sum")
    ):
        raise NoIdiom  # it may be one of pandas' nullable arrays, which NumPy's functions would skip through
    spread = ", ddof=1" * (method in ("std", "var"))
    return Code(
        f"{t.module('np')}.{'nan' * (skips and may_be_missing)}{method}({code.text}{spread})", Form.SCALAR
    )


@idiom("length", "nrow", "ncol")
def _size(t: Translator, node: Call, names: bool) -> Code:
    x = _only_argument(node)
    seen = t.seen(x)
    if node.name == "length" and not (
        (seen.shape in ("vector", "factor") and seen.shortest > 1) or seen.shape == "list"
    ):
        raise NoIdiom
    if node.name != "length" and seen.shape not in ("frame", "matrix"):
        raise NoIdiom
    code = t.code(x)
    return Code(
        f"{code.atom}.shape[1]" if node.name == "ncol" else f"len({code.text})", Form.SCALAR, is_int=True
    )


@idiom("c")
def _combined(t: Translator, node: Call, names: bool) -> Code:
    result = t.seen(node)
    if (
        result.shape != "vector"
        or not node.arguments
        or result.has_nan
        or len(node.operands) < len(node.arguments)
    ):
        raise NoIdiom
    gaps = [isinstance(own, Constant) and own.value is None and own.kind != "NULL" for own in node.operands]
    parts = [t.seen(own) for own, is_gap in zip(node.operands, gaps) if not is_gap]
    if not all(
        part.is_single and (part.kind == result.kind or (part.is_number and result.is_number))
        for part in parts
    ):
        raise NoIdiom
    labels = [argument.name for argument in node.arguments]
    if (
        names
        and result.named
        and (not all(labels) or len(set(labels)) < len(labels) or any(part.named for part in parts))
    ):
        raise NoIdiom
    items = [Code("None") if is_gap else t.operand(own) for own, is_gap in zip(node.operands, gaps)]
    if not parts or any(item.form is not Form.SCALAR for item, is_gap in zip(items, gaps) if not is_gap):
        raise NoIdiom
    if names and result.named:
        pairs = ", ".join(f"{string(str(label))}: {item.text}" for label, item in zip(labels, items))
        dtype = ", dtype=float" * (result.kind == "double")
        return Code(f"{t.module('pd')}.Series({{{pairs}}}{dtype})", Form.NAMED)
    if len(items) == 1:
        return items[0]
    is_int = not any(
        "." in item.text and isinstance(own, Constant) for item, own in zip(items, node.operands)
    )
    return Code(f"[{', '.join(item.text for item in items)}]", Form.LITERAL, is_int=is_int)


@idiom("numeric")
def _zeros(t: Translator, node: Call, names: bool) -> Code:
    if t.seen(node).shortest < 2:
        raise NoIdiom
    return Code(f"{t.module('np')}.zeros({t.whole(_only_argument(node)).text})", Form.ARRAY)


@idiom("is.na")
def _is_missing(t: Translator, node: Call, names: bool) -> Code:
    if t.seen(node).shape != "vector":
        raise NoIdiom
    code = t.operand(_only_argument(node), names)
    return Code(
        f"{t.module('pd')}.isna({code.text})",
        code.form,
        owner=code.owner if code.form is Form.COLUMN else None,
    )


@idiom("head", "tail")
def _ends(t: Translator, node: Call, names: bool) -> Code:
    x, *count = node.operands
    seen = t.seen(x)
    if seen.shape != "frame" and not (
        (seen.named and seen.shape == "vector")
        or (seen.named and node.name == "head" and seen.shape == "matrix")
    ):
        raise NoIdiom
    if len(count) > 1 or node.arguments[0].name or (count and node.arguments[1].name not in (None, "n")):
        raise NoIdiom
    code = t.code(x)
    if code.form is Form.OPAQUE:
        raise NoIdiom
    return code.then(f".{node.name}({t.whole(count[0]).text if count else 6})", code.form)


@idiom("data.frame")
def _frame(t: Translator, node: Call, names: bool) -> Code:
    frame = t.seen(node).example
    labels = [name or (value.name if isinstance(value, Symbol) else None) for name, value in node.arguments]
    parts = [t.seen(own) for own in node.operands]
    if (
        t.seen(node).shape != "frame"
        or not parts
        or labels != list(frame.names)
        or any(make_name(str(n)) != n for n in labels)
    ):
        raise NoIdiom
    if any(
        part.shape not in ("vector", "factor")
        or part.named
        or (not part.is_single and len(part.example) != frame.row_count)
        for part in parts
    ):
        raise NoIdiom  # names would become row names, and a short column be recycled
    codes = [t.value(own) for own in node.operands]
    if any(code.form is Form.OPAQUE for code in codes):
        raise NoIdiom
    if all(code.form is Form.SCALAR for code in codes):
        codes = [Code(f"[{code.text}]", Form.LITERAL, is_int=code.is_int) for code in codes]
    texts = [_column_text(t, code, part.kind) for code, part in zip(codes, parts)]
    pairs = ", ".join(f"{string(str(label))}: {text}" for label, text in zip(labels, texts))
    return Code(f"{t.module('pd')}.DataFrame({{{pairs}}})", Form.FRAME)


def _column_text(t: Translator, code: Code, kind: str | None) -> str:
    """pandas would make integers of whole numbers that R has as doubles."""
    if kind != "double" or not code.is_int:
        return code.text
    if code.form is Form.SCALAR:
        return f"{code.text}.0" if code.text.isdigit() else f"float({code.text})"
    return (
        code.text[:-1] + ".0]"
        if code.text[-2].isdigit()
        else f"{t.module('np')}.array({code.text}, dtype=float)"
    )


@idiom("list")
def _list(t: Translator, node: Call, names: bool) -> Code:
    labels = [argument.name for argument in node.arguments]
    if not labels or not all(labels) or len(set(labels)) < len(labels) or len(node.operands) < len(labels):
        raise NoIdiom
    codes = [t.stored(own) for own in node.operands]
    if any(code.owner in t.edited for code in codes):
        raise NoIdiom  # a dict would see the later edits
    return Code(
        "{" + ", ".join(f"{string(str(label))}: {code.text}" for label, code in zip(labels, codes)) + "}"
    )


@idiom("~")
def _formula(t: Translator, node: Call, names: bool) -> Code:
    return Code(f"{t.imported('formula')}({formula_text(t, node)})")


@idiom("with")
def _with(t: Translator, node: Call, names: bool) -> Code:
    if (
        len(node.operands) != 2
        or t.seen(node.operands[0]).shape != "frame"
        or not isinstance(node.operands[0], Symbol)
    ):
        raise NoIdiom
    with t.among(t.code(node.operands[0]), t.seen(node.operands[0]).example.names):
        return t.translated(node.operands[1], names)
