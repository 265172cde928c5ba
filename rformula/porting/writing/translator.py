"""One R expression as Python: by an idiom where one means the same, and otherwise as `r("...")`."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf

from rformula import datasets
from rformula.base.names import python_name
from rformula.porting.analysis.flow import Analysis
from rformula.porting.analysis.functions import ARITHMETIC, COMPARISONS, LOGIC, MATHS, has_effects
from rformula.porting.analysis.inference import of_constant
from rformula.porting.reading.scanning import assigned_in, called_name, jumps_out, parts, read_in, symbols_in
from rformula.porting.writing.code import (
    Binding,
    Code,
    Form,
    NoIdiom,
    floating,
    integer,
    long_string,
    string,
    usual_form,
)
from rformula.porting.writing.context import Context, Draft
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Argument, Call, Constant, Lambda, Node, Symbol, call

# An idiom is given the call, and whether the names of its value matter to what uses it.
Idiom = Callable[["Translator", Call, bool], Code]
IDIOMS: dict[str, Idiom] = {}
ANY_CALL = "()"
_FRACTION = re.compile(r"-?\d+\.\d+|np\.nan")
# These are part of the language, and are used even where a statement is ported with no other idiom.
_SYNTAX = {"(", "{", "if", "switch", "~", "&&", "||", "<-", "=", "::", "invisible", "missing", "match.arg"}
_SYNTAX |= {"with", "transform", "ls"}
_ELEMENTWISE = ARITHMETIC | COMPARISONS | LOGIC | MATHS | {"(", "is.na"}


def idiom(*names: str) -> Callable[[Idiom], Idiom]:
    def register(translate: Idiom) -> Idiom:
        IDIOMS.update(dict.fromkeys(names, translate))
        return translate

    return register


def r_text(node: Node) -> str:
    """As the script has it. A pipe has been rewritten, so its parts have no text of their own."""
    text = node.span.source[node.span.start : node.span.end] if node.span else "|>"
    return deparse(node) if "|>" in text or "->" in text or text.startswith("_") else text


class Translator(Context):
    """Every idiom is given this, as `t`, to ask for the facts and the Python of the parts of its call."""

    anonymous: Callable[[Lambda, str], Code]  # the writer of statements supplies it, as it may need a `def`

    def __init__(
        self, statements: Sequence[Node], analysis: Analysis, given: Collection[str], earlier: Draft
    ) -> None:
        super().__init__(statements, analysis, given, earlier)
        self.literally = False  # with R's own functions throughout
        self.function: Lambda | None = None  # the one whose body is being translated
        self.is_in_lambda = False
        # Parts that have been given other Python, such as an assignment that was moved to a line above.
        self.standing_for: dict[Node, Code] = {}
        self._frames: dict[Call, Code] = {}
        self._thunks: dict[Node, Lambda] = {}
        self._by_idiom: set[Node] = set()
        self._done: dict[tuple[Node, bool, bool], Code | None] = {}

    def code(self, node: Node, names: bool = True) -> Code:
        """In whatever form comes easiest. Unless its `names` matter, it has none."""
        try:
            code = self.translated(node, names)
        except NoIdiom:
            code = self.kept_as_r(node)
        if names or code.form is not Form.NAMED:
            return code
        if self.facts(node).is_single:
            return code.then(".item()", Form.SCALAR)
        return code.then(".values", Form.ARRAY)

    def translated(self, node: Node, names: bool = True) -> Code:
        """`code`, but with `NoIdiom` where the whole of it would stay R."""
        if isinstance(node, Symbol):
            self.draft.read_whole.add(node)
        if node in self.standing_for:
            return self.standing_for[node]
        # An idiom may give up after translating its parts, and the next one asks for them again.
        key = node, names and not isinstance(node, Lambda), self.literally
        if key not in self._done:
            self._done[key] = None
            self._done[key] = self._translated(node, names)
        if (code := self._done[key]) is None:
            raise NoIdiom
        return code

    def _translated(self, node: Node, names: bool) -> Code:
        if isinstance(node, Constant):
            return self._constant(node)
        if isinstance(node, Symbol):
            return self.variable(node)
        if isinstance(node, Lambda):
            return self.anonymous(node, "compute")
        name = node.name or ""
        is_syntax = name in _SYNTAX or (name == "-" and [type(own) for own in node.operands] == [Constant])
        if name in IDIOMS and node not in self.analysis.variables and (is_syntax or not self.literally):
            with suppress(NoIdiom):
                code = IDIOMS[name](self, node, names)
                self._by_idiom.add(node)
                return code
        self._by_idiom.discard(node)
        return IDIOMS[ANY_CALL](self, node, names)

    def is_array(self, node: Node) -> bool:
        """Whether code that has been translated has a length even when the data leaves it one element.

        NumPy's functions then give an array, and `R`'s a single value.
        """
        facts = self.facts(node)
        if facts.is_array or not (facts.is_several and node in self._by_idiom and isinstance(node, Call)):
            return facts.is_array
        return node.name in _ELEMENTWISE and any(map(self.is_array, node.operands))

    def quote(self, node: Node) -> None:
        """Note that this code is to be a string of R, which finds variables by their names."""
        inside = set(parts(node))
        for symbol in symbols_in(node):
            sight = self.analysis.columns.get(symbol)
            if sight is not None and sight not in inside and sight.name in ("with", "transform"):
                raise NoIdiom  # the column would be out of its sight
            self.draft.read_whole.add(symbol)
        self.quoted |= read_in(node)

    def is_harmless(self, node: Node) -> bool:
        """Whether it makes no difference to work out a value that R would have had no need of."""
        calls = [own for own in parts(node) if isinstance(own, Call)]
        if any(own in self.analysis.variables or has_effects(called_name(own) or "print") for own in calls):
            return False
        return all(map(self.analysis.was_found, symbols_in(node)))

    def reads_columns(self, node: Node) -> bool:
        """Whether code reads a column that only a call around it lets it see."""
        inside = set(parts(node))
        sights = (self.analysis.columns.get(own) for own in inside if own not in self.analysis.variables)
        return any(sight and sight not in inside for sight in sights)

    def kept_as_r(self, node: Node, then: str = "") -> Code:
        text = self.as_string(node, then)
        return Code(f"{self.use('r')}({text})", usual_form(self.facts(node)))

    def as_string(self, node: Node, then: str = "") -> str:
        """R code that can run apart from what is around it. `then` is more, to hand back what it binds."""
        if jumps_out(node) or (not then and any(assigned_in(node))) or self.reads_columns(node):
            raise NoIdiom
        if any(isinstance(own, Symbol) and own.name == "..." for own in parts(node, into_functions=False)):
            raise NoIdiom
        self.quote(node)
        return long_string(r_text(node) + then)

    def value(self, node: Node, names: bool = True) -> Code:
        """In a form that rformula takes for R's value."""
        return self.code(node, names).by_position()

    def stored(self, node: Node, variable: str | None = None) -> Code:
        """In the form in which a variable holds it. As in R, what is edited is not shared.

        `variable` is the one that takes it. It is empty for any other holder, and None to make no copy.
        """
        facts = self.facts(node)
        code = self.value(node) if facts.is_text else self._as_array(self.value(node), node)
        if code.form is Form.OPAQUE and usual_form(facts) is Form.NAMED:  # a number that carries its name
            return Code(f"{self.use('R')}.c({code.text})", Form.NAMED)
        if facts.is_int and facts.kind == "double" and not code.is_int:
            return self.whole(node)
        if code.owner is None or code.form is Form.SCALAR or facts.shape in ("result", "null", "function"):
            return code
        if variable is None or not {variable, code.owner} & self.earlier.edited:
            return code
        return self.copied(code)

    def copied(self, code: Code) -> Code:
        text = f"{self.use('copy')}({code.text})" if code.form is Form.OPAQUE else f"{code.atom}.copy()"
        return Code(text, code.form)

    def operand(self, node: Node, names: bool = False) -> Code:
        """In a form that NumPy computes with."""
        code = self._as_array(self.code(node, names), node)
        if code.form in (Form.OPAQUE, Form.FRAME, Form.RECORD):
            raise NoIdiom
        return code

    def _as_array(self, code: Code, node: Node) -> Code:
        if code.form is not Form.LITERAL:
            return code
        facts = self.facts(node)
        if not (facts.is_plain or (facts.kind == "double" and facts.is_fixed)):
            return Code(f"{self.use('R')}.c({code.text})", Form.ARRAY)
        is_floating = facts.kind != "double" or any(_FRACTION.fullmatch(item.text) for item in code.items)
        dtype = "" if is_floating else f", dtype={self.use('float')}"
        return Code(f"{self.use('np')}.array({code.text}{dtype})", Form.ARRAY, is_int=facts.kind == "integer")

    def whole(self, node: Node) -> Code:
        """A single whole number as a Python int."""
        facts = self.facts(node)
        if not facts.is_single or not (facts.least > -inf or facts.is_int) or not facts.is_number:
            raise NoIdiom
        if isinstance(node, Constant):
            return integer(int(facts.least))
        code = self.operand(node)
        return code if code.is_int else Code(f"{self.use('int')}({code.text})", Form.SCALAR, is_int=True)

    def _constant(self, node: Constant) -> Code:
        value = node.value
        if node.kind == "NULL":
            return Code("None")
        if value is None and node.kind in ("double", "logical"):
            return Code(
                f"{self.use('np')}.nan" if node.kind == "double" else f"{self.use('pd')}.NA", Form.SCALAR
            )
        if value is None or value != value:
            name = "NaN" if value else f"NA_{node.kind}_"
            return Code(f"{self.use('R')}.{name}")
        if isinstance(value, str) or node.kind == "logical":
            return Code(string(value) if isinstance(value, str) else str(bool(value)), Form.SCALAR)
        if value == inf:
            return Code(f"{self.use('np')}.inf", Form.SCALAR)
        facts = self.analysis.facts.get(node) or of_constant(node, may_be_int=True)
        return integer(int(value)) if facts.is_int else floating(value)

    def variable(self, node: Symbol) -> Code:
        name, facts, analysis = node.name, self.facts(node), self.analysis
        if node in analysis.columns and node not in analysis.variables:
            if analysis.columns[node] not in self._frames:
                raise NoIdiom
            return self.column(self._frames[analysis.columns[node]], f"[{string(name)}]", node)
        is_imported = node in analysis.outside and self.import_data_set(node)
        if name != "..." and (is_imported or (node in analysis.variables and node not in analysis.outside)):
            return self.variable_holding(name, node)
        if node not in analysis.outside or node in analysis.variables:
            raise NoIdiom
        if name in ("T", "F", "pi"):
            return Code({"T": "True", "F": "False"}.get(name) or f"{self.use('np')}.pi", Form.SCALAR)
        if facts.shape == "function":
            return IDIOMS["::"](self, call("::", Symbol("base"), node), True)
        if not python_name(name).isidentifier() or keyword.iskeyword(name):
            raise NoIdiom
        return Code(f"{self.use('R')}.{python_name(name)}", usual_form(facts))

    def variable_holding(self, name: str, value: Node) -> Code:
        facts = self.facts(value)
        return Code(self.name(name), usual_form(facts), is_int=facts.is_int and not facts.named, owner=name)

    def as_function(self, body: Node, *parameters: str) -> Lambda:
        return self._thunks.setdefault(body, Lambda(tuple(Argument(own, None) for own in parameters), body))

    def import_data_set(self, node: Symbol) -> bool:
        name = node.name
        if name not in datasets.NAMES or self.facts(node).shape != "frame" or self.name(name) != name:
            return False
        self.imports["rformula.datasets"].add(name)
        return True

    def column(self, frame: Code, subscript: str, node: Node) -> Code:
        facts = self.facts(node)
        if frame.form is not Form.FRAME or facts.unseen:
            raise NoIdiom
        if facts.shape not in ("vector", "factor"):
            return frame.then(f"{subscript}.values", Form.OPAQUE)
        if facts.is_single and facts.is_text and not facts.complete:
            raise NoIdiom  # a missing text would come as NaN
        if facts.is_single:
            return frame.then(f"{subscript}.item()", Form.SCALAR)
        return frame.then(subscript, Form.COLUMN)._replace(rows=frame.text)

    @contextmanager
    def among(self, node: Call, frame: Code) -> Iterator[None]:
        """Inside a call that lets the columns of a frame be seen."""
        self._frames[node] = frame
        try:
            yield
        finally:
            del self._frames[node]

    @contextmanager
    def without_idioms(self, is_wanted: bool) -> Iterator[None]:
        before, self.literally = self.literally, self.literally or is_wanted
        try:
            yield
        finally:
            self.literally = before

    def zero_based(self, node: Symbol) -> Code:
        """The value in R of a loop's variable that Python counts from zero."""
        return Code(f"{self.name(node.name)} + 1", Form.SCALAR, Binding.SUM, is_int=True)
