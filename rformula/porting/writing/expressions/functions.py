"""R's everyday functions as NumPy and pandas have them, where they mean the same."""

from __future__ import annotations

from rformula.porting.reading.scanning import text_of
from rformula.porting.tracing.facts import Varies
from rformula.porting.writing.code import Binding, Code, Form, NoIdiom, string, usual_form
from rformula.porting.writing.expressions.operators import length, operands
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.tree import Call, Constant, Node, Symbol

_UFUNCS = {
    name: name for name in ("sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh")
}
_UFUNCS |= {"floor": "floor", "ceiling": "ceil", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_SUMMARIES = {name: name for name in ("mean", "sum", "var", "min", "max", "median")} | {"sd": "std"}


def only_arguments(node: Call, *labels: str, optional: int = 0) -> list[Node]:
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


def flag(t: Translator, node: Node | None) -> bool:
    text = "False" if node is None else t.code(node).text
    if text not in ("True", "False"):
        raise NoIdiom
    return text == "True"


@idiom("abs", *_UFUNCS)
def _elementwise(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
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
    x, *flags = only_arguments(node, "x", "na.rm", optional=1)
    facts, method = t.facts(x), _SUMMARIES.get(node.name or "")
    is_counted = facts.is_logical and method in ("mean", "sum")
    if not (facts.is_number or is_counted) or facts.shape != "vector" or not facts.is_several or not method:
        raise NoIdiom  # R has its own answers for no values at all
    if t.facts(node).overflows or facts.overflows or (flags and not node.arguments[1].name):
        raise NoIdiom
    if method in ("mean", "var") and facts.is_number and facts.varies is Varies.WITH_DATA:
        raise NoIdiom  # such as 20.090625 lies on a rounding tie, where the last bit decides what is printed
    code, skips = t.operand(x, names=True), flag(t, flags[0] if flags else None)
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
    (x,) = only_arguments(node, "x")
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
    return length(t, *only_arguments(node, "x"))


@idiom("nrow", "ncol")
def _extent(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    code = t.code(x)
    if t.facts(x).shape not in ("frame", "matrix") or code.form is Form.OPAQUE:
        raise NoIdiom
    text = f"{code.atom}.shape[1]" if node.name == "ncol" else f"{t.use('len')}({code.text})"
    return Code(text, Form.SCALAR, is_int=True)


@idiom("t")
def _transposed(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    if t.facts(x).shape != "matrix" or t.facts(x).named:
        raise NoIdiom
    return t.operand(x).then(".T", Form.ARRAY)


@idiom("is.na")
def _is_missing(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    code = t.code(x, names)
    if (
        t.facts(x).shape not in ("vector", "factor")
        or code.form is Form.OPAQUE
        or t.facts(node).is_single != (code.form is Form.SCALAR)
    ):
        raise NoIdiom
    if t.facts(x).is_text and code.form in (Form.SCALAR, Form.ARRAY):
        raise NoIdiom  # a single missing text is none of pandas' values
    text = (
        f"{code.atom}.isna()"
        if code.form in (Form.COLUMN, Form.NAMED)
        else f"{t.use('pd')}.isna({code.text})"
    )
    return Code(text, Form.ARRAY if code.form is Form.LITERAL else code.form, rows=code.rows)


@idiom("is.null")
def _is_null(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    if not isinstance(x, Symbol) or not (name := t.code(x).text).isidentifier():
        raise NoIdiom
    return Code(f"{name} is None", Form.SCALAR, Binding.COMPARISON)


@idiom("ifelse")
def _where(t: Translator, node: Call, names: bool) -> Code:
    test, yes, no = map(t.facts, only_arguments(node, "test", "yes", "no"))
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
    if not all(map(t.is_harmless, node.operands[1:])):
        raise NoIdiom
    codes, _ = operands(t, node, names=False)
    codes[1:] = [code.as_float() if code.is_int and yes.kind == "double" else code for code in codes[1:]]
    return Code(f"{t.use('np')}.where({', '.join(code.text for code in codes)})", Form.ARRAY)


@idiom("head", "tail")
def _ends(t: Translator, node: Call, names: bool) -> Code:
    x, *count = only_arguments(node, "x", "n", optional=1)
    facts, code = t.facts(x), t.code(x)
    is_labelled = code.form is Form.NAMED and (facts.shape == "vector" or node.name == "head")
    if not (code.form is Form.FRAME or is_labelled) or (count and t.facts(count[0]).least < 1):
        raise NoIdiom
    return code.then(f".{node.name}({t.whole(count[0]).text if count else 6})", code.form)


@idiom("with")
def _with(t: Translator, node: Call, names: bool) -> Code:
    data, expression = only_arguments(node, "data", "expr")
    if t.facts(data).shape != "frame" or not isinstance(data, Symbol):
        raise NoIdiom
    with t.among(node, t.code(data)):
        return t.translated(expression, names)


@idiom("ls")
def _variables(t: Translator, node: Call, names: bool) -> Code:
    """Python's own variables are more, and are spelt otherwise. R's follow from the text of the script."""
    if node not in t.trace.listed or t.function is not None:
        raise NoIdiom
    listed = ", ".join(map(string, t.trace.listed[node]))
    return Code(f"{t.use('R')}.as_character([{listed}])", usual_form(t.facts(node)))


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
