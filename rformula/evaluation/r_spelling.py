"""Python expressions as R would spell them, for `Call:` and `data:` lines. Nothing here is evaluated."""

from __future__ import annotations

import ast
import sys
from collections.abc import Mapping
from typing import Any

from rformula.base.errors import RFormulaError
from rformula.base.names import dotted_name
from rformula.syntax.parser import parse
from rformula.syntax.tree import Argument, Call, Constant, Node, Symbol, call

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%",
    ast.FloorDiv: "%/%", ast.MatMult: "%*%", ast.BitAnd: "&", ast.BitOr: "|", ast.Eq: "==", ast.NotEq: "!=",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.USub: "-", ast.UAdd: "+", ast.Invert: "!", ast.Not: "!",
}  # fmt: skip
# The names under which `rformula.R` offers R's operators.
OPERATOR_NAMES = {
    "index": "[", "item": "[[", "set_index": "[<-", "set_item": "[[<-", "matmul": "%*%", "is_in": "%in%",
    "colon": ":", "add": "+", "negative": "-", "subtract": "-", "multiply": "*", "divide": "/", "pow": "^",
    "mod": "%%", "floor_divide": "%/%", "equal": "==", "not_equal": "!=", "less": "<", "less_equal": "<=",
    "greater": ">", "greater_equal": ">=", "and_": "&", "or_": "|", "not_": "!", "member": "$",
    "set_member": "$<-",
}  # fmt: skip
_MODULES = ("R", "np", "numpy", "pd", "pandas", "math", "rformula", "rf", "datasets")
_RENAMED = {
    "DataFrame": "data.frame",
    "read_csv": "read.csv",
    "dropna": "na.omit",
    "isna": "is.na",
    "len": "length",
    "dict": "list",
}
_TRANSPARENT = ("nullable", "to_numpy", "values", "copy", "tolist", "array", "asarray", "Series")
_UNEVALUATED = ("formula", "subset", "select", "weights", "offset")
# What `rformula.R` takes as a string of R, where the public function takes a name.
_CODE = (*_UNEVALUATED, "link", "variance")
_FAMILIES = ("binomial", "poisson", "gaussian", "Gamma", "inverse_gaussian", "quasibinomial", "quasipoisson")


def spell_value(value: Any) -> Node | None:
    """A literal for a value that has one."""
    if value is None:
        return Constant(None, "NULL")
    if isinstance(value, bool):
        return Constant(float(value), "logical")
    if isinstance(value, int | float):
        return call("-", Constant(-float(value), "double")) if value < 0 else Constant(float(value), "double")
    if isinstance(value, str):
        return Constant(value, "character")
    if callable(value) and str(getattr(value, "__module__", "")).partition(".")[0] == "rformula":
        return Symbol(dotted_name(value.__name__))
    if isinstance(value, dict | list | tuple) and len(value) <= 20:
        pairs = value.items() if isinstance(value, dict) else ((None, item) for item in value)
        arguments = tuple(Argument(name and str(name), spell_value(item)) for name, item in pairs)
        if all(argument.value is not None for argument in arguments):
            return Call(Symbol("list" if isinstance(value, dict) else "c"), arguments)
    return None


def spell_expression(node: ast.expr, r_names: Mapping[str, str] | None = None) -> Node:
    """What has no counterpart in R keeps its Python text, as one backticked name.

    `r_names` are R's spellings of variables that Python spells otherwise.
    """
    if r_names:
        node = ast.parse(ast.unparse(node), mode="eval").body  # `deepcopy` would follow it to its parents
        for part in ast.walk(node):
            if isinstance(part, ast.Name):
                part.id = r_names.get(part.id, part.id)
    return _spell(node) or Symbol(ast.unparse(node))


def _spell(node: ast.expr) -> Node | None:
    match node:
        case ast.Constant(value):
            return spell_value(value)
        case ast.Attribute(ast.Name("np" | "numpy" | "pd" | "pandas"), "nan" | "NA"):
            return Constant(None, "logical")
        case ast.Attribute(ast.Name("np" | "numpy" | "math"), "inf"):
            return Constant(float("inf"), "double")
        case ast.Name(name):
            return Symbol(_r_name(name) if name.startswith(("na_", "contr_", "inverse_")) else name)
        case ast.Attribute(ast.Name(module), name) if module in _MODULES:
            return Symbol(_r_name(name))
        case ast.Attribute(owner, name):
            return _spell(owner) if name in _TRANSPARENT else _call("$", owner, Symbol(name))
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return _call(_OPERATORS.get(type(operator)), left, right)
        case ast.UnaryOp(operator, operand):
            return _call(_OPERATORS[type(operator)], operand)
        case ast.List(items) | ast.Tuple(items):
            are_rows = items and all(isinstance(item, ast.List) for item in items)
            return _call("rbind" if are_rows else "c", *items)
        case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
            names = [str(key.value) for key in keys if isinstance(key, ast.Constant)]
            return Call(Symbol("list"), tuple(map(Argument, names, map(spell_expression, values))))
        case ast.Subscript(owner, index):
            return _subscript(owner, index)
        case ast.Call():
            return _function_call(node)
    return None


def _r_name(name: str) -> str:
    return dotted_name(name) if hasattr(sys.modules["rformula"], name) else name


def _call(name: str | None, *operands: ast.expr | Node | None) -> Call | None:
    """A call of operands in either language, where None is an argument left out."""
    spelt = [_spell(operand) if isinstance(operand, ast.expr) else operand for operand in operands]
    if name is None or spelt.count(None) > operands.count(None):
        return None
    return Call(Symbol(name), tuple(Argument(None, operand) for operand in spelt))


def _subscript(owner: ast.expr, index: ast.expr) -> Node | None:
    match owner, index:
        case ast.Attribute(frame, "loc" | "iloc" as how), _:
            parts = index.elts if isinstance(index, ast.Tuple) else [index, ast.Slice()]
            return _indexed(frame, parts, by_position=how == "iloc")
        case _, ast.Constant(str(name)):
            return _call("$", owner, Symbol(name))
        case _, ast.List([ast.Constant(str()), *_]):
            return _call("[", owner, None, index)
        case _, ast.Tuple(parts):
            return _indexed(owner, parts, by_position=True)
        case ast.Name(name), ast.Compare() | ast.BinOp() | ast.UnaryOp(ast.Invert()) if _reads_column(
            index, name
        ):
            return _call("[", owner, index, None)
    return _indexed(owner, [index], by_position=True)


def _reads_column(node: ast.expr, frame: str) -> bool:
    owners = (part.value for part in ast.walk(node) if isinstance(part, ast.Subscript | ast.Attribute))
    return any(isinstance(owner, ast.Name) and owner.id == frame for owner in owners)


def _indexed(owner: ast.expr, parts: list[ast.expr], by_position: bool) -> Node | None:
    indices: list[ast.expr | Node | None] = []
    for part in parts:
        match part:
            case ast.Slice(None, None, None):
                indices.append(None)
            case ast.Slice(None | ast.Constant(int()) as low, ast.Constant(int(high)), None) if by_position:
                first = int(ast.unparse(low)) + 1 if low else 1
                indices.append(call(":", Constant(first, "double"), Constant(high, "double")))
            case ast.Slice(ast.Constant(1), None, None) if by_position:
                indices.append(spell_value(-1))
            case ast.Constant(int(position)) if by_position:
                indices.append(spell_value(position + 1))
            case ast.UnaryOp(ast.USub()):  # counts from the end in Python, and leaves out in R
                return None
            case _:
                indices.append(part)
    return _call("[", owner, *indices)


def _function_call(node: ast.Call) -> Node | None:
    operands = list(node.args)
    match node.func:
        case ast.Name("r") if operands:
            return _argument(operands[0], is_code=True, ours=True)
        case ast.Name("list") if len(operands) == 1:
            return _spell(operands[0])
        case ast.Name("range") | ast.Attribute(ast.Name("np"), "arange") if span := _whole_range(node):
            return span
        case ast.Attribute(ast.Name("R"), "member") if len(operands) == 2:
            return _subscript(*operands)
        case ast.Attribute(ast.Name("R"), name) if name in OPERATOR_NAMES and not node.keywords:
            is_left_out = [isinstance(own, ast.Constant) and own.value is Ellipsis for own in operands]
            return _call(
                OPERATOR_NAMES[name], *(None if out else own for own, out in zip(operands, is_left_out))
            )
        case ast.Attribute(ast.Name("R"), name):
            return _of_r(name, node)
        case ast.Name(name) | ast.Attribute(
            ast.Name("np" | "numpy" | "pd" | "math" | "rformula" | "rf"), name
        ):
            pass
        case ast.Attribute(owner, name):
            operands.insert(0, owner)
        case _:
            return None
    if name == "Series" and operands and isinstance(operands[0], ast.Dict):
        return (
            Call(Symbol("c"), listed.arguments) if isinstance(listed := _spell(operands[0]), Call) else None
        )
    if name in _TRANSPARENT and operands:
        return _spell(operands[0])
    if any(isinstance(operand, ast.Starred) for operand in operands) or any(not k.arg for k in node.keywords):
        return None
    if name == "DataFrame" and operands and isinstance(columns := _spell(operands[0]), Call):
        return Call(Symbol("data.frame"), columns.arguments) if columns.name == "list" else None
    ours = hasattr(sys.modules["rformula"], name)
    arguments = [
        Argument(None, _argument(operand, name == "subset", ours and name != "as_formula"))
        for operand in operands
    ]
    for keyword in node.keywords:
        label = dotted_name(str(keyword.arg)) if ours else keyword.arg
        arguments.append(Argument(label, _argument(keyword.value, ours and label in _UNEVALUATED, ours)))
    return Call(Symbol(_RENAMED.get(name) or _r_name(name)), tuple(arguments))


def _whole_range(node: ast.Call) -> Node | None:
    match node:
        case ast.Call(_, [ast.Constant(int(first)), ast.Constant(int(end))], []) if first < end:
            return call(":", Constant(first, "double"), Constant(end - 1, "double"))
    return None


def _of_r(name: str, node: ast.Call) -> Call:
    def dotted(word: str) -> str:
        return word if word.startswith("seq_") else dotted_name(word.removesuffix("_"))

    arguments = [Argument(None, _argument(operand, name in _FAMILIES, False)) for operand in node.args]
    arguments += [
        Argument(dotted(str(own.arg)), _argument(own.value, own.arg in _CODE, False)) for own in node.keywords
    ]
    return Call(Symbol(dotted(name)), tuple(arguments))


def _argument(node: ast.expr, is_code: bool, ours: bool) -> Node:
    """A string of R that is given to one of our functions shows as the R that it holds."""
    match node:
        case ast.Constant(str(text)) if is_code or (ours and "~" in text):
            try:
                return parse(text)
            except RFormulaError:
                pass
    return spell_expression(node)
