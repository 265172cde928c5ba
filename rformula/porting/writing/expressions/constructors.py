"""Making vectors, matrices, frames and lists."""

from __future__ import annotations

from rformula.porting.reading.scanning import has_gaps
from rformula.porting.tracing.facts import Doubles, Size
from rformula.porting.writing.code import Code, Form, NoIdiom, keywords, literal, string
from rformula.porting.writing.expressions.arguments import flag, only_arguments
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.names import make_name
from rformula.syntax.tree import Call, Constant, Node, Symbol


@idiom("c")
def _combined(t: Translator, node: Call, names: bool) -> Code:
    result, labels = t.facts(node), [label for label, _ in node.arguments]
    if result.shape != "vector" or not labels or has_gaps(node):
        raise NoIdiom
    if result.is_number and not result.keeps_kind and result.doubles is Doubles.UNSURE:
        raise NoIdiom  # they may all be integers
    if all(t.facts(own).is_several for own in node.operands):
        return _joined(t, node, names)
    items = []
    for operand in node.operands:
        part = t.facts(operand)
        if isinstance(operand, Constant) and operand.value is None and operand.kind == "logical":
            items.append(Code(f"{t.use('np')}.nan" if result.kind == "double" else "None", Form.SCALAR))
        elif part.is_text and not part.complete:
            raise NoIdiom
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
    if not result.is_plain:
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
    arrays = ", ".join(t.operand(own).text for own in node.operands)
    if not all(own.is_plain for own in parts) or not all(map(t.is_array, node.operands)):
        raise NoIdiom
    return Code(f"{t.use('np')}.concatenate([{arrays}])", Form.ARRAY)


def _filled(t: Translator, node: Call, value: Node | None, extents: list[Node]) -> Code:
    """An array of doubles that all have one value."""
    result = t.facts(node)
    is_plain = result.kind == "double" and result.is_several and not result.named
    if not is_plain or (value is not None and not t.facts(value).is_single):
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
    return _filled(t, node, None, only_arguments(node, "length"))


@idiom("rep")
def _repeated(t: Translator, node: Call, names: bool) -> Code:
    value, times = only_arguments(node, "x", "times")
    return _filled(t, node, value, [times])


@idiom("matrix")
def _matrix(t: Translator, node: Call, names: bool) -> Code:
    value, *extents = only_arguments(node, "data", "nrow", "ncol")
    return _filled(t, node, value, extents)


def _column_text(t: Translator, node: Node, frame: str | None = None) -> str:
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
    if new.is_single and before.size is Size.ANY:
        raise NoIdiom  # and R refuses a single value for a frame with no rows
    is_aligned = t.code(value, names=False).rows == frame
    if not (is_aligned or new.is_single or (new.dims is None and new.is_several)):
        rows = [
            (t.trace.seen.get(own, facts).dims or ())[:1] for own, facts in ((holder, before), (value, new))
        ]
        if rows[0] != rows[1] or (before.dims is None and new.dims is not None):
            raise NoIdiom
    return _column_text(t, value, frame)


@idiom("data.frame")
def _frame(t: Translator, node: Call, names: bool) -> Code:
    options = dict(own for own in node.arguments if own.name in ("check.names", "stringsAsFactors"))
    columns = [
        (label or (value.name if isinstance(value, Symbol) else ""), value)
        for label, value in node.arguments
        if label not in options
    ]
    labels, parts = [label for label, _ in columns], [t.facts(value) for _, value in columns]
    if flag(t, options.get("stringsAsFactors")) or not columns or labels != t.facts(node).names:
        raise NoIdiom
    if any(make_name(label) != label for label in labels) and "check.names" not in options:
        raise NoIdiom
    long = {part.dims for part in parts if not part.is_single}
    if len(long) > 1 or any(part.named or part.size is Size.ANY for part in parts):
        raise NoIdiom  # names would become row names, and a short column be recycled
    texts = [_column_text(t, value) for _, value in columns if value]
    if long and not any(t.is_array(value) for _, value in columns if value):
        raise NoIdiom
    pairs = ", ".join(
        f"{string(label)}: {text if long else f'[{text}]'}" for label, text in zip(labels, texts)
    )
    return Code(f"{t.use('pd')}.DataFrame({{{pairs}}})", Form.FRAME)


@idiom("list")
def _record(t: Translator, node: Call, names: bool) -> Code:
    labels = [label for label, _ in node.arguments]
    if not labels or not all(labels) or len(set(labels)) < len(labels) or has_gaps(node):
        raise NoIdiom
    pairs = (f"{string(str(label))}: {t.stored(own, '').text}" for label, own in zip(labels, node.operands))
    return Code(f"{{{', '.join(pairs)}}}", Form.RECORD)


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
