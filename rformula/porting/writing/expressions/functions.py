"""R's everyday functions as NumPy and pandas have them, where they mean the same."""

from __future__ import annotations

from rformula.porting.tracing.facts import Facts, Reach, Varies
from rformula.porting.writing.code import Binding, Code, Form, NoIdiom, string, usual_form
from rformula.porting.writing.expressions.arguments import flag, only_arguments
from rformula.porting.writing.expressions.pairing import paired
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.tree import Call, Constant, Symbol

_SUMMARIES = {name: name for name in ("mean", "sum", "var", "min", "max", "median")} | {"sd": "std"}


@idiom("(", "{", "invisible")
def _brackets(t: Translator, node: Call, names: bool) -> Code:
    if len(node.operands) != 1:
        raise NoIdiom
    return t.translated(node.operands[0], names)


@idiom(*_SUMMARIES)
def _summary(t: Translator, node: Call, names: bool) -> Code:
    """pandas skips missing values unless told not to. NumPy does not, unless it is given pandas' arrays."""
    x, *flags = only_arguments(node, "x", "na.rm", optional=1)
    facts, result, method = t.facts(x), t.facts(node), _SUMMARIES[str(node.name)]
    is_counted = facts.is_logical and method in ("mean", "sum")
    if not (facts.is_number or is_counted) or facts.shape != "vector" or not facts.is_several:
        raise NoIdiom  # R has its own answers for no values at all
    if facts.varies is Varies.WITH_DATA and not (is_counted and facts.complete):
        raise NoIdiom  # and for nothing but NA. Its sums have more bits, which show in ties and in zeros
    if max(result.reach, facts.reach) > Reach.FINITE or (flags and not node.arguments[1].name):
        raise NoIdiom
    code, skips = t.operand(x, names=True), flag(t, flags[0] if flags else None)
    if code.form in (Form.COLUMN, Form.NAMED):
        text = f"{code.atom}.{method}({'' if facts.complete or skips else 'skipna=False'})"
    elif facts.is_plain:
        function = f"nan{method}" if skips and not facts.complete else method
        text = f"{t.use('np')}.{function}({code.text}{', ddof=1' if method in ('std', 'var') else ''})"
    else:
        raise NoIdiom
    return Code(text, Form.SCALAR, is_int=result.is_int and method in ("sum", "min", "max"))


def _is_complete_vector(facts: Facts) -> bool:
    return facts.shape == "vector" and facts.is_several and facts.complete


@idiom("any", "all")
def _quantified(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    if not (_is_complete_vector(t.facts(x)) and t.facts(x).is_logical):
        raise NoIdiom
    code = t.operand(x)
    if code.form is Form.COLUMN:
        return Code(f"{code.atom}.{node.name}()", Form.SCALAR)
    return Code(f"{t.use('np')}.{node.name}({code.text})", Form.SCALAR)


@idiom("cumsum", "diff")
def _running(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    facts, result = t.facts(x), t.facts(node)
    if not (_is_complete_vector(facts) and facts.is_number) or facts.varies is Varies.WITH_DATA:
        raise NoIdiom
    if result.named or not result.is_several or result.reach > Reach.FINITE:
        raise NoIdiom
    text = f"{t.use('np')}.{node.name}({t.operand(x).by_position().text})"
    return Code(text, Form.ARRAY, is_int=result.is_int)


@idiom("t")
def _transposed(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    if t.facts(x).shape != "matrix" or t.facts(x).named:
        raise NoIdiom
    return t.operand(x).then(".T", Form.ARRAY)


@idiom("is.na")
def _is_missing(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    facts, code = t.facts(x), t.code(x, names)
    if facts.shape not in ("vector", "factor") or code.form is Form.OPAQUE:
        raise NoIdiom
    if code.form in (Form.COLUMN, Form.NAMED):
        text = f"{code.atom}.isna()"
    elif facts.is_text and code.form is not Form.LITERAL:
        raise NoIdiom  # a single missing text is none of pandas' values
    else:
        text = f"{t.use('pd')}.isna({code.text})"
    if t.facts(node).is_single != (code.form is Form.SCALAR):
        raise NoIdiom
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
    are_numbers = yes.is_number and no.is_number and yes.kind == no.kind
    if not (_is_complete_vector(test) and test.is_logical) or result.shape != "vector" or result.named:
        raise NoIdiom
    if not (yes.complete and no.complete and (are_text or are_numbers)):
        raise NoIdiom
    if not all(map(t.is_harmless, node.operands[1:])):
        raise NoIdiom
    codes, _ = paired(t, node, names=False)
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
    are_constant = all(isinstance(own, Constant) for _, own in alternatives)
    if not (subject.value and facts.is_single and facts.is_text and are_constant):
        raise NoIdiom
    pairs = {label: t.code(value).text for label, value in reversed(alternatives) if value}
    default = f", {pairs.pop(None)}" if None in pairs else ""
    table = ", ".join(f"{string(str(label))}: {text}" for label, text in reversed(pairs.items()))
    return Code(
        f"{{{table}}}.get({t.code(subject.value, names=False).text}{default})", usual_form(t.facts(node))
    )
