"""One R expression as Python: by an idiom where one means the same, and otherwise as `r("...")`."""

from __future__ import annotations

from collections.abc import Callable
from math import isinf

from rformula import datasets
from rformula.base.numbers import format_number
from rformula.base.result import python_name
from rformula.porting.code import Code, Form, NoIdiom, is_plain_name, string, usual_form
from rformula.porting.context import Context
from rformula.porting.tracing import assigned_in, read_in
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

# An idiom is given the call, and whether the names of its value matter to what uses it.
Idiom = Callable[["Translator", Call, bool], Code]
IDIOMS: dict[str | None, Idiom] = {}
ANY_OTHER_CALL = None


def idiom(*names: str | None) -> Callable[[Idiom], Idiom]:
    def register(translate: Idiom) -> Idiom:
        IDIOMS.update(dict.fromkeys(names, translate))
        return translate

    return register


def r_text(node: Node) -> str:
    """As the script has it, unless that would bring comments or line breaks along."""
    text = node.span.source[node.span.start : node.span.end] if node.span else "\n"
    return deparse(node) if "\n" in text or "|>" in text or text.startswith("_") else text


class Translator(Context):
    def code(self, node: Node, names: bool = True) -> Code:
        try:
            code = self.translated(node, names)
        except NoIdiom:
            code = self.kept_as_r(node)
        return code if names else self._without_names(code, node)

    def translated(self, node: Node, names: bool = True) -> Code:
        if isinstance(node, Constant):
            return self._constant(node)
        if isinstance(node, Symbol):
            return self._variable(node)
        if isinstance(node, Lambda):
            return self._lambda(node)
        if node.name in IDIOMS and node.name not in self.functions:
            try:
                return IDIOMS[node.name](self, node, names)
            except NoIdiom:
                pass
        return IDIOMS[ANY_OTHER_CALL](self, node, names)

    def kept_as_r(self, node: Node, then: str = "") -> Code:
        if self.columns is not None or (not then and any(assigned_in(node))):
            raise NoIdiom  # the columns, or the assignment, would be out of its sight
        if any(
            isinstance(part, Call) and part.name in ("return", "break", "next")
            for part in _outside_functions(node)
        ):
            raise NoIdiom
        read = read_in(node)
        self.shown |= read
        functions = {name: self.name(name) for name in sorted(read & self.functions & self.defined)}
        arguments = [string(r_text(node) + then), *keywords(functions)]
        return Code(f"{self.imported('r')}({', '.join(arguments)})", usual_form(self.seen(node)))

    def value(self, node: Node) -> Code:
        """In the form in which rformula takes R's value, though perhaps as a literal list."""
        code = self.code(node)
        return code.then(".values", Form.ARRAY) if code.form is Form.COLUMN else code

    def stored(self, node: Node) -> Code:
        """In the form in which a variable holds it."""
        return self.as_array(self.value(node), node)

    def operand(self, node: Node, names: bool = False) -> Code:
        """In a form that NumPy computes with."""
        code = self.as_array(self.code(node, names), node)
        if code.form is Form.OPAQUE or self.seen(node).has_nan:  # pandas would make a NaN into NA
            raise NoIdiom
        return code

    def as_array(self, code: Code, node: Node) -> Code:
        if code.form is not Form.LITERAL:
            return code
        kind = self.seen(node).kind
        if kind in ("logical", "integer") and self.seen(node).has_na:
            return Code(f"{self.module('pd')}.array({code.text})", Form.ARRAY)
        dtype = (
            ", dtype=object"
            if kind == "character"
            else ", dtype=float"
            if kind == "double" and (code.is_int or "None" in code.text)
            else ""
        )
        return Code(f"{self.module('np')}.array({code.text}{dtype})", Form.ARRAY, is_int=kind == "integer")

    def whole(self, node: Node) -> Code:
        """A single whole number as a Python int."""
        seen = self.seen(node)
        if isinstance(node, Constant) and isinstance(node.value, float) and node.value.is_integer():
            return Code(str(int(node.value)), Form.SCALAR, is_int=True)
        if not seen.is_single or isinf(seen.least):
            raise NoIdiom
        code = self.operand(node)
        return code if code.is_int else Code(f"int({code.text})", Form.SCALAR, is_int=True)

    def _without_names(self, code: Code, node: Node) -> Code:
        if code.form is not Form.NAMED:
            return code
        return (
            code.then(".item()", Form.SCALAR)
            if self.seen(node).is_single
            else code.then(".values", Form.ARRAY)
        )

    def _constant(self, node: Constant) -> Code:
        value = node.value
        if value is None:
            missing = {"NULL": "None", "double": f"{self.module('np')}.nan"}
            return Code(missing.get(node.kind) or f"{self.module('pd')}.NA")
        if isinstance(value, str) or node.kind == "logical":
            return Code(string(value) if isinstance(value, str) else str(bool(value)), Form.SCALAR)
        if value != value:
            raise NoIdiom
        if isinf(value):
            return Code(f"{self.module('np')}.inf", Form.SCALAR)
        # R prints the double 100000 as 1e+05, and we print a Python int as an integer.
        if (
            float(value).is_integer()
            and (node.kind == "integer" or "e" not in format_number(value, 15))
            and value < 2**31
        ):
            return Code(str(int(value)), Form.SCALAR, is_int=True)
        return Code(
            min(
                repr(value),
                f"{value:g}".replace("e+0", "e").replace("e+", "e"),
                key=lambda text: (float(text) != value, len(text)),
            ),
            Form.SCALAR,
        )

    def _variable(self, node: Symbol) -> Code:
        name, seen = node.name, self.seen(node)
        if self.columns is not None and name in self.columns[1]:
            return self.column(self.columns[0], f"[{string(name)}]", node)
        is_function = seen.shape == "function"
        if name in self.defined and (name in self.functions or not is_function):
            return Code(self.name(name), usual_form(seen), is_int=name in self.counters, owner=name)
        if python_name(name) in datasets.NAMES and not is_function:
            self.python_names[name] = self.imported(python_name(name), "rformula.datasets")
            return Code(python_name(name), usual_form(seen), owner=name)
        if name in ("T", "F", "pi"):
            return Code({"T": "True", "F": "False"}.get(name) or f"{self.module('np')}.pi", Form.SCALAR)
        if name in self.variables and not is_function:  # bound later, and read inside a function
            return Code(self.name(name), usual_form(seen), owner=name)
        if is_function or name in ("letters", "LETTERS", "month.name", "month.abb"):
            from rformula.porting.calls import function_name

            return Code(function_name(self, name), usual_form(seen))
        raise NoIdiom

    def column(self, frame: Code, subscript: str, node: Node) -> Code:
        seen = self.seen(node)
        if seen.shape not in ("vector", "factor") and not {"Date", "POSIXct"} & set(
            getattr(seen.example, "classes", ())
        ):
            raise NoIdiom
        return frame.then(subscript, Form.COLUMN)

    def _lambda(self, node: Lambda) -> Code:
        from rformula.porting.definitions import lambda_code

        return lambda_code(self, node)


def keywords(arguments: dict[str, str]) -> list[str]:
    """Named arguments, in their order, by way of a dict if Python could not spell some name."""
    if all(map(is_plain_name, arguments)):
        return [f"{name}={text}" for name, text in arguments.items()]
    return ["**{" + ", ".join(f"{string(name)}: {text}" for name, text in arguments.items()) + "}"]


def _outside_functions(node: Node) -> list[Node]:
    if not isinstance(node, Call) or node.name in ("for", "while", "repeat"):
        return [part for part in _walk_calls(node) if part.name == "return"]
    return [node, *(part for operand in node.operands for part in _outside_functions(operand))]


def _walk_calls(node: Node) -> list[Call]:
    return (
        [node, *(part for operand in node.operands for part in _walk_calls(operand))]
        if isinstance(node, Call)
        else []
    )
