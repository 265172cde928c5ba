"""R's everyday functions as NumPy and pandas have them, where they mean the same."""

from __future__ import annotations

from rformula.porting.code import Binding, Code, Form, NoIdiom, keywords, literal, string, usual_form
from rformula.porting.expressions import Translator, idiom
from rformula.porting.facts import Size
from rformula.porting.operators import length, operands
from rformula.porting.scanning import text_of
from rformula.syntax.names import make_name
from rformula.syntax.tree import Call, Constant, Node, Symbol

_UFUNCS = {
    name: name for name in ("sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh")
}
_UFUNCS |= {"floor": "floor", "ceiling": "ceil", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_SUMMARIES = {name: name for name in ("mean", "sum", "var", "min", "max", "median")} | {"sd": "std"}


def _arguments(node: Call, *labels: str, optional: int = 0) -> list[Node]:
    """The arguments of a call that gives these and no others, in this order."""
    given = node.arguments
    is_in_order = all(own.value and own.name in (None, label) for own, label in zip(given, labels))
    if (
        not is_in_order
        or not len(labels) - optional <= len(given) <= len(labels)
        or "..." in map(text_of, node.operands)
    ):
        raise NoIdiom
    return node.operands


def _flag(t: Translator, node: Node | None) -> bool:
    text = "False" if node is None else t.code(node).text
    if text not in ("True", "False"):
        raise NoIdiom
    return text == "True"


@idiom("abs", *_UFUNCS)
def _elementwise(t: Translator, node: Call, names: bool) -> Code:
    (x,) = _arguments(node, "x")
    is_rounding = node.name in ("floor", "ceiling")
    if not t.facts(x).is_number or t.facts(node).overflows or (is_rounding and t.facts(x).kind == "integer"):
        raise NoIdiom
    code = t.operand(x, names)
    function = t.use("abs") if node.name == "abs" else f"{t.use('np')}.{_UFUNCS[str(node.name)]}"
    return Code(
        f"{function}({code.text})", code.form, is_int=code.is_int and node.name == "abs", rows=code.rows
    )


@idiom(*_SUMMARIES)
def _summary(t: Translator, node: Call, names: bool) -> Code:
    """pandas skips missing values unless told not to. NumPy does not, unless it is given pandas' arrays."""
    x, *flags = _arguments(node, "x", "na.rm", optional=1)
    facts, method = t.facts(x), _SUMMARIES.get(node.name or "")
    is_counted = facts.is_logical and method in ("mean", "sum")
    if not (facts.is_number or is_counted) or facts.shape != "vector" or not facts.is_several or not method:
        raise NoIdiom  # R has its own answers for no values at all
    if t.facts(node).overflows or facts.overflows or (flags and not node.arguments[1].name):
        raise NoIdiom
    code, skips = t.operand(x, names=True), _flag(t, flags[0] if flags else None)
    is_int = t.facts(node).is_int and method in ("sum", "min", "max")
    if code.form in (Form.COLUMN, Form.NAMED):
        return Code(
            f"{code.atom}.{method}({'skipna=False' * (not facts.complete and not skips)})",
            Form.SCALAR,
            is_int=is_int,
        )
    if not facts.complete and not (facts.kind == "double" and facts.keeps_kind):
        raise NoIdiom
    name = "nan" * (skips and not facts.complete) + method
    return Code(
        f"{t.use('np')}.{name}({code.text}{', ddof=1' * (method in ('std', 'var'))})",
        Form.SCALAR,
        is_int=is_int,
    )


@idiom("any", "all", "cumsum", "diff")
def _of_complete_vector(t: Translator, node: Call, names: bool) -> Code:
    (x,) = _arguments(node, "x")
    facts, result = t.facts(x), t.facts(node)
    is_test = node.name in ("any", "all")
    if not (
        facts.complete
        and facts.is_several
        and facts.shape == "vector"
        and (facts.is_logical if is_test else facts.is_number)
    ):
        raise NoIdiom
    if not is_test and (result.named or not result.is_several or result.overflows):
        raise NoIdiom
    code = t.operand(x)
    if is_test and code.form is Form.COLUMN:
        return Code(f"{code.atom}.{node.name}()", Form.SCALAR)
    code = code.by_position()
    return Code(
        f"{t.use('np')}.{node.name}({code.text})",
        Form.SCALAR if is_test else Form.ARRAY,
        is_int=result.is_int,
    )


@idiom("length")
def _length(t: Translator, node: Call, names: bool) -> Code:
    return length(t, *_arguments(node, "x"))


@idiom("nrow", "ncol")
def _extent(t: Translator, node: Call, names: bool) -> Code:
    (x,) = _arguments(node, "x")
    code = t.code(x)
    if t.facts(x).shape not in ("frame", "matrix") or code.form is Form.OPAQUE:
        raise NoIdiom
    text = f"{code.atom}.shape[1]" if node.name == "ncol" else f"{t.use('len')}({code.text})"
    return Code(text, Form.SCALAR, is_int=True)


@idiom("t")
def _transposed(t: Translator, node: Call, names: bool) -> Code:
    (x,) = _arguments(node, "x")
    if t.facts(x).shape != "matrix" or t.facts(x).named:
        raise NoIdiom
    return t.operand(x).then(".T", Form.ARRAY)


@idiom("c")
def _combined(t: Translator, node: Call, names: bool) -> Code:
    result, labels = t.facts(node), [label for label, _ in node.arguments]
    if result.shape != "vector" or not labels or len(node.operands) < len(labels):
        raise NoIdiom
    if all(t.facts(own).is_several for own in node.operands):
        return _joined(t, node, names)
    items = []
    for operand in node.operands:
        part = t.facts(operand)
        if isinstance(operand, Constant) and operand.value is None and operand.kind == "logical":
            items.append(Code(f"{t.use('np')}.nan" if result.kind == "double" else "None", Form.SCALAR))
        elif part.is_single and (part.kind == result.kind or (part.is_number and result.is_number)):
            items.append(t.operand(operand))
        else:
            raise NoIdiom
    if all(item.text == "None" for item in items) or any(item.form is not Form.SCALAR for item in items):
        raise NoIdiom
    if not (names and result.named):
        if result.kind == "integer" and len(items) > 1:
            raise NoIdiom  # a list of ints would be taken for doubles
        return items[0] if len(items) == 1 else literal(items)
    if not all(labels) or len(set(labels)) < len(labels) or any(t.facts(own).named for own in node.operands):
        raise NoIdiom
    if not result.complete and not (result.kind == "double" and result.keeps_kind):
        raise NoIdiom
    values = literal(items).as_float().items if result.kind == "double" else items
    pairs = ", ".join(f"{string(str(label))}: {item.text}" for label, item in zip(labels, values))
    return Code(f"{t.use('pd')}.Series({{{pairs}}})", Form.NAMED)


def _joined(t: Translator, node: Call, names: bool) -> Code:
    parts = [t.facts(own) for own in node.operands]
    if (names and t.facts(node).named) or not all(own.shape == "vector" and own.is_number for own in parts):
        raise NoIdiom
    if len(parts) == 1:
        return t.code(node.operands[0], names=False)
    if not all(own.complete or (own.kind == "double" and own.keeps_kind) for own in parts):
        raise NoIdiom
    arrays = ", ".join(t.operand(own).text for own in node.operands)
    return Code(f"{t.use('np')}.concatenate([{arrays}])", Form.ARRAY)


def _filled(t: Translator, node: Call, value: Node | None, extents: list[Node]) -> Code:
    """An array of doubles that all have one value."""
    result = t.facts(node)
    if (
        result.kind != "double"
        or result.named
        or not result.is_several
        or not (value is None or t.facts(value).is_single)
    ):
        raise NoIdiom
    shape = ", ".join(t.whole(extent).text for extent in extents)
    shape = f"({shape})" if len(extents) > 1 else shape
    if value is None or (isinstance(value, Constant) and value.value in (0, 1)):
        return Code(f"{t.use('np')}.{'ones' if value and value.value else 'zeros'}({shape})", Form.ARRAY)
    code = t.operand(value)
    if not t.facts(value).complete and not t.facts(value).keeps_kind:
        raise NoIdiom
    code = code if isinstance(value, Constant) and not code.is_int else code.as_float()
    return Code(f"{t.use('np')}.full({shape}, {code.text})", Form.ARRAY)


@idiom("numeric")
def _zeros(t: Translator, node: Call, names: bool) -> Code:
    return _filled(t, node, None, _arguments(node, "length"))


@idiom("rep")
def _repeated(t: Translator, node: Call, names: bool) -> Code:
    value, times = _arguments(node, "x", "times")
    return _filled(t, node, value, [times])


@idiom("matrix")
def _matrix(t: Translator, node: Call, names: bool) -> Code:
    value, *extents = _arguments(node, "data", "nrow", "ncol")
    return _filled(t, node, value, extents)


@idiom("is.na")
def _is_missing(t: Translator, node: Call, names: bool) -> Code:
    (x,) = _arguments(node, "x")
    code = t.code(x, names)
    if (
        t.facts(x).shape not in ("vector", "factor")
        or code.form is Form.OPAQUE
        or t.facts(node).is_single != (code.form is Form.SCALAR)
    ):
        raise NoIdiom
    text = (
        f"{code.atom}.isna()"
        if code.form in (Form.COLUMN, Form.NAMED)
        else f"{t.use('pd')}.isna({code.text})"
    )
    return Code(text, Form.ARRAY if code.form is Form.LITERAL else code.form, rows=code.rows)


@idiom("is.null")
def _is_null(t: Translator, node: Call, names: bool) -> Code:
    (x,) = _arguments(node, "x")
    if not isinstance(x, Symbol) or not (name := t.code(x).text).isidentifier():
        raise NoIdiom
    return Code(f"{name} is None", Form.SCALAR, Binding.COMPARISON)


@idiom("ifelse")
def _where(t: Translator, node: Call, names: bool) -> Code:
    test, yes, no = map(t.facts, _arguments(node, "test", "yes", "no"))
    result = t.facts(node)
    are_text = yes.is_text and no.is_text and yes.is_single and no.is_single
    if not (
        test.is_logical
        and test.complete
        and test.is_several
        and result.shape == "vector"
        and not result.named
    ):
        raise NoIdiom
    if not (
        yes.complete
        and no.complete
        and (are_text or (yes.is_number and no.is_number and yes.kind == no.kind))
    ):
        raise NoIdiom
    codes, _ = operands(t, node, names=False)
    codes[1:] = [code.as_float() if code.is_int and yes.kind == "double" else code for code in codes[1:]]
    return Code(f"{t.use('np')}.where({', '.join(code.text for code in codes)})", Form.ARRAY)


@idiom("head", "tail")
def _ends(t: Translator, node: Call, names: bool) -> Code:
    x, *count = _arguments(node, "x", "n", optional=1)
    facts, code = t.facts(x), t.code(x)
    is_labelled = code.form is Form.NAMED and (facts.shape == "vector" or node.name == "head")
    if not (code.form is Form.FRAME or is_labelled) or (count and t.facts(count[0]).least < 1):
        raise NoIdiom
    return code.then(f".{node.name}({t.whole(count[0]).text if count else 6})", code.form)


def column_text(t: Translator, node: Node, frame: str | None = None) -> str:
    """A vector as pandas takes it for a column of this frame."""
    facts, code = t.facts(node), t.code(node, names=False)
    is_gappy = not facts.complete and code.form in (Form.SCALAR, Form.LITERAL) and facts.kind != "double"
    if facts.shape not in ("vector", "factor") or code.form is Form.OPAQUE or is_gappy:
        raise NoIdiom
    if facts.shape == "factor" and facts.size is Size.ONE:
        raise NoIdiom  # pandas would not repeat it
    if code.form is Form.LITERAL and not facts.complete and not facts.keeps_kind:
        raise NoIdiom
    is_whole = code.is_int or (code.form is Form.LITERAL and all(item.is_int for item in code.items))
    code = code.as_float() if is_whole and facts.kind == "double" else code
    return (code if code.rows == frame else code.by_position()).text


def new_column(t: Translator, holder: Node, value: Node) -> str:
    """R recycles a column that is too short for its frame, and pandas refuses it."""
    frame, before, new = t.code(holder).text, t.facts(holder), t.facts(value)
    is_aligned = t.code(value, names=False).rows == frame
    if not (is_aligned or new.is_single or (new.dims is None and new.is_several)):
        rows = [
            (t.trace.seen.get(own, facts).dims or ())[:1] for own, facts in ((holder, before), (value, new))
        ]
        if rows[0] != rows[1] or (before.dims is None and new.dims is not None):
            raise NoIdiom
    return column_text(t, value, frame)


@idiom("data.frame")
def _frame(t: Translator, node: Call, names: bool) -> Code:
    options = dict(own for own in node.arguments if own.name in ("check.names", "stringsAsFactors"))
    columns = [
        (label or text_of(value) * isinstance(value, Symbol), value)
        for label, value in node.arguments
        if label not in options
    ]
    labels, parts = [label for label, _ in columns], [t.facts(value) for _, value in columns]
    if _flag(t, options.get("stringsAsFactors")) or not columns or labels != t.facts(node).names:
        raise NoIdiom
    if any(make_name(label) != label for label in labels) and "check.names" not in options:
        raise NoIdiom
    long = {part.dims for part in parts if not part.is_single}
    if len(long) > 1 or any(part.named or part.size is Size.ANY for part in parts):
        raise NoIdiom  # names would become row names, and a short column be recycled
    texts = [column_text(t, value) for _, value in columns if value]
    pairs = ", ".join(
        f"{string(label)}: {text if long else f'[{text}]'}" for label, text in zip(labels, texts)
    )
    return Code(f"{t.use('pd')}.DataFrame({{{pairs}}})", Form.FRAME)


@idiom("list")
def _record(t: Translator, node: Call, names: bool) -> Code:
    labels = [label for label, _ in node.arguments]
    if not labels or not all(labels) or len(set(labels)) < len(labels) or len(node.operands) < len(labels):
        raise NoIdiom
    pairs = (f"{string(str(label))}: {t.stored(own, '').text}" for label, own in zip(labels, node.operands))
    return Code(f"{{{', '.join(pairs)}}}", Form.RECORD)


@idiom("with")
def _with(t: Translator, node: Call, names: bool) -> Code:
    data, expression = _arguments(node, "data", "expr")
    if t.facts(data).shape != "frame" or not isinstance(data, Symbol):
        raise NoIdiom
    with t.among(node, t.code(data)):
        return t.translated(expression, names)


@idiom("transform")
def _assigned(t: Translator, node: Call, names: bool) -> Code:
    (label, data), *columns = node.arguments
    if label or not isinstance(data, Symbol) or t.facts(data).shape != "frame" or not columns:
        raise NoIdiom
    frame = t.code(data)
    with t.among(node, frame):
        pairs = [(name, new_column(t, data, value)) for name, value in columns if name and value]
    if len(pairs) < len(columns) or any(make_name(name) != name for name in t.facts(data).names):
        raise NoIdiom
    return Code(f"{frame.atom}.assign({', '.join(keywords(pairs))})", Form.FRAME)


@idiom("switch")
def _lookup(t: Translator, node: Call, names: bool) -> Code:
    subject, *alternatives = node.arguments
    facts = t.facts(subject.value)
    if not (facts.is_single and facts.is_text and subject.value) or not all(
        isinstance(own, Constant) for _, own in alternatives
    ):
        raise NoIdiom
    pairs = {label: t.code(value).text for label, value in reversed(alternatives) if value}
    default = f", {pairs.pop(None)}" if None in pairs else ""
    table = ", ".join(f"{string(str(label))}: {text}" for label, text in reversed(pairs.items()))
    return Code(
        f"{{{table}}}.get({t.code(subject.value, names=False).text}{default})", usual_form(t.facts(node))
    )
