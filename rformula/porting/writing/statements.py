"""Statements and blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

from rformula.base.names import python_name
from rformula.porting.reading.scanning import (
    ASSIGNMENTS,
    LOOPS,
    QUOTING,
    assigned_in,
    calls_in,
    is_call,
    locals_of,
    parts,
    text_of,
)
from rformula.porting.writing.assignments import assignment
from rformula.porting.writing.code import Binding, Code, NoIdiom, string
from rformula.porting.writing.comments import Comments, comment
from rformula.porting.writing.definitions import is_expression, prelude, signature, sole_expression, stays_r
from rformula.porting.writing.effects import effect, printed
from rformula.porting.writing.headers import loop_header, merged_test
from rformula.porting.writing.translator import Translator
from rformula.porting.writing.visibility import Visibility, visibility
from rformula.scripts.namespace import DELAYING
from rformula.syntax.names import backticked
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol, call

NOT_PORTED = "# NOT PORTED"
_BINDING_UNSEEN = {"load", "source", "assign"}
# These do not evaluate their first argument at once and where they stand.
_LAZY = {"~", "with", "within", "local", "curve", *QUOTING, *DELAYING}


class Use(Enum):
    """What becomes of a statement's value, unless it goes to a variable."""

    DROPPED = auto()
    PRINTED = auto()
    RETURNED = auto()


Target = Use | Symbol  # or the variable that takes it


def _indented(lines: list[str]) -> list[str]:
    while lines and not lines[0]:
        del lines[0]
    if all(not line or line.startswith("#") for line in lines):
        lines = [*lines, "pass"]
    return [line and f"    {line}" for line in lines]


def _span(node: Node) -> tuple[int, int]:
    return (node.span.start, node.span.end) if node.span else (0, 0)


class Writer:
    """Gives the lines of a statement, with the comments that belong to it."""

    def __init__(self, translator: Translator, comments: Comments) -> None:
        self.t, self.comments = translator, comments
        self._functions: list[Lambda] = []  # those that enclose the code at hand
        self._helpers: dict[Lambda, tuple[str, list[str]]] = {}  # anonymous functions that need a `def`
        translator.anonymous = self._anonymous

    def not_ported(self, node: Node, reason: str) -> list[str]:
        assert node.span is not None
        lines = self.comments.before(node.span.start)
        self.comments.before(*_span(node))
        original = node.span.source[node.span.start : node.span.end].split("\n")
        marked = [comment(f"{NOT_PORTED}: {reason}"), *(comment(f"#   {line}") for line in original)]
        return [*lines, *marked[:-1], marked[-1] + self.comments.after(node.span.end)]

    def statement(self, node: Node, use: Target, as_r: bool = False) -> list[str]:
        start, end = _span(node)
        lead = self.comments.before(start)
        saved = self.comments.state
        try:
            if as_r or (
                self.t.trace.bound.get(node) and calls_in(node, into_functions=False) & _BINDING_UNSEEN
            ):
                raise NoIdiom
            if (lines := self._compound(node, use)) is not None:
                return lead + lines
            lines = self._simple(node, use)
        except NoIdiom:
            self.comments.state = saved
            lines = self._as_r(node, use)
        r_code = "".join(line for line in lines if "\n" in line)  # which has its comments in it
        inner = [own for own in self.comments.before(start, end) if not own or own not in r_code]
        trailing = self.comments.after(end)
        if trailing:
            lines = [*lines[:-1], lines[-1] + trailing] if lines else [trailing.strip()]
        return [*lead, *self._helpers_of(lines), *inner, *lines]

    def _as_r(self, node: Node, use: Target) -> list[str]:
        """The whole statement stays R, and hands back the variables that it binds."""
        t = self.t
        if isinstance(node, Call) and node.name in ("<-", "=") and not isinstance(use, Symbol):
            target, value = node.operands
            if not (isinstance(target, Call) or any(assigned_in(value)) or t.trace.bound.get(node, [])[1:]):
                if isinstance(value, Lambda):
                    t.kept_functions.add(value)
                return [
                    *self._used(t.kept_as_r(value), value, Symbol(text_of(target))),
                    *self._returned(target, use),
                ]
        bound = t.trace.bound.get(node) or list(dict.fromkeys(name for name, _ in assigned_in(node)))
        if not bound:
            return self._used(t.kept_as_r(node), node, use)
        if isinstance(use, Symbol) or (use is Use.RETURNED and not is_call(node, *ASSIGNMENTS, *LOOPS)):
            raise NoIdiom
        names = ", ".join(map(backticked, bound))
        is_printed = use is Use.PRINTED and t.trace.visible.get(node)
        result = "; " + (names if len(bound) == 1 else f"list({names})")
        code = t.kept_as_r(call("print", node) if is_printed else node, then=result)
        t.quoted |= set(bound)
        lines = [f"{', '.join(map(t.name, bound))} = {code.text}"]
        if isinstance(node, Call) and node.name in ASSIGNMENTS:
            lines += self._returned(node.operands[0], use)
        return lines

    def _block(self, node: Node, use: Target) -> list[str]:
        if not (isinstance(node, Call) and node.name == "{"):
            return self.statement(node, use)
        start, end = _span(node)
        lines = self.comments.before(start + 1)
        for place, inner in enumerate(node.operands, start=1):
            lines += self.statement(inner, use if place == len(node.operands) else Use.DROPPED)
        if not node.operands:
            lines += self._nothing(use)
        closing = self.comments.before(end - 1, end)
        return lines + (closing if any(closing) else [])

    def _nothing(self, use: Target) -> list[str]:
        return [f"{self.t.name(use.name)} = None"] if isinstance(use, Symbol) else []

    def _compound(self, node: Node, use: Target) -> list[str] | None:
        if not isinstance(node, Call) or node in self.t.analysis.variables:
            return None
        if node.name in ("<-", "=") and text_of(node.operands[0]) and not isinstance(use, Symbol):
            target, value = node.operands
            if isinstance(value, Lambda):
                return [*self._definition(self.t.name(text_of(target)), value), *self._returned(target, use)]
            if is_call(value, "{", "if", "switch") and not self._is_expression(value):
                return [*self._block(value, Symbol(text_of(target))), *self._returned(target, use)]
        if node.name == "{":
            return self._block(node, use)
        if node.name == "if":
            return self._if(node, use)
        if node.name == "switch" and not self._is_expression(node):
            return self._switch(node, use)
        if node.name in LOOPS:
            return [
                *self._clause(loop_header(self.t, node), node.operands[-1], Use.DROPPED),
                *self._nothing(use),
            ]
        return None

    def _is_expression(self, node: Node) -> bool:
        if isinstance(node, Call) and node.name == "switch":
            return all(isinstance(value, Constant) for _, value in node.arguments[1:])
        return is_expression(Lambda((), node)) and "stop" not in calls_in(node)

    def _clause(self, header: str, body: Node, use: Target) -> list[str]:
        return [*self._helpers_of([header]), header, *_indented(self._block(body, use))]

    def _if(self, node: Call, use: Target, word: str = "if") -> list[str]:
        (test, yes), no = merged_test(self.t, node), node.operands[2:]
        if word == "elif" and self._helpers_of([test]):
            raise NoIdiom  # there is no place for a `def` above it
        lines = self._clause(f"{word} {test}:", yes, use)
        if no and isinstance(chained := no[0], Call) and chained.name == "if":
            return lines + self._if(chained, use, "elif")
        otherwise = self._block(no[0], use) if no else self._nothing(use)
        return [*lines, "else:", *_indented(otherwise)] if otherwise else lines

    def _switch(self, node: Call, use: Target) -> list[str]:
        (_, subject), *alternatives = node.arguments
        facts = self.t.facts(subject)
        by_name = any(label for label, _ in alternatives)
        if subject is None or (facts.shape != "other" and (not facts.is_single or facts.is_text != by_name)):
            raise NoIdiom
        value = self.t.code(subject, names=False).text if by_name else self.t.whole(subject).text
        cases, patterns, default = [], [], self._nothing(use)
        for place, (label, body) in enumerate(alternatives, start=1):
            if by_name and label is None:
                if place < len(alternatives) or body is None:
                    raise NoIdiom
                default = self._block(body, use) or ["pass"]
                break
            patterns.append(string(label) if label else str(place))
            if body is not None:  # an empty alternative falls through to the next
                cases += self._clause(f"case {' | '.join(patterns)}:", body, use)
                patterns = []
        if default:
            cases += ["case _:", *_indented(default)]
        return [f"match {value}:", *_indented(cases)]

    @contextmanager
    def _inside(self, definition: Lambda, is_lambda: bool) -> Iterator[None]:
        t = self.t
        if stays_r(t, definition):
            raise NoIdiom
        before = t.function, t.is_in_lambda
        t.function, t.is_in_lambda = definition, is_lambda
        self._functions.append(definition)
        try:
            yield
        except NoIdiom:
            t.kept_functions.add(definition)
            raise
        finally:
            self._functions.pop()
            t.function, t.is_in_lambda = before

    def _definition(self, name: str, definition: Lambda) -> list[str]:
        with self._inside(definition, is_lambda=False):
            lines = prelude(self.t, definition, self._functions[:-1])
            lines = [*self._helpers_of(lines), *lines, *self._block(definition.body, Use.RETURNED)]
        lines = lines[:-1] if lines[-1:] == ["return"] else lines
        return [f"def {name}({signature(self.t, definition)}):", *_indented(lines)]

    def _anonymous(self, definition: Lambda, name: str) -> Code:
        t = self.t
        if is_expression(definition):
            with self._inside(definition, is_lambda=True):
                head = f"lambda {signature(t, definition)}".strip()
                return Code(
                    f"{head}: {t.value(sole_expression(definition.body)).text}", binding=Binding.LAMBDA
                )
        if definition not in self._helpers:
            if t.is_in_lambda or t.reads_columns(definition):
                raise NoIdiom  # the line above is out of their sight
            number = sum(own.rstrip("_0123456789") == name for own, _ in self._helpers.values()) + 1
            name = t.new_name(f"{name}_{number}" if number > 1 else name)
            self._helpers[definition] = name, self._definition(name, definition)
        return Code(self._helpers[definition][0])

    def _helpers_of(self, lines: list[str]) -> list[str]:
        """The definitions that these lines need, each given once."""
        needed: list[str] = []
        for name, definition in self._helpers.values():
            if definition and any(re.search(rf"\b{name}\b", line) for line in lines):
                needed += definition
                definition.clear()
        return needed

    def _simple(self, node: Node, use: Target) -> list[str]:
        if not isinstance(node, Call) or node.name is None or node in self.t.analysis.variables:
            return self._used(None, node, use)
        if node.name in ASSIGNMENTS:
            return self._assignment(node, use)
        if node.name in ("break", "next"):
            return ["break" if node.name == "break" else "continue"]
        if node.name == "return" and len(node.operands) < 2:
            lines = self._inner(node.operands[0], Use.RETURNED) if node.operands else []
            return lines if lines and lines[-1].startswith("return") else [*lines, "return"]
        if node.name == "invisible" and len(node.operands) < 2:
            use = Use.DROPPED if use is Use.PRINTED else use
            return self._inner(node.operands[0], use) if node.operands else self._nothing(use)
        lines = self._moved_up(node)
        own = None if isinstance(use, Symbol) else effect(self.t, node, is_returned=use is Use.RETURNED)
        return lines + (self._used(None, node, use) if own is None else own)

    def _inner(self, node: Node, use: Target) -> list[str]:
        return self._compound(node, use) or self._simple(node, use)

    def _assignment(self, node: Call, use: Target) -> list[str]:
        target, value = node.operands
        lines = [*self._moved_up(value), assignment(self.t, target, value)]
        if isinstance(target, Call) and use is Use.RETURNED:
            return lines  # its value is invisible, and next to never wanted
        if isinstance(use, Symbol):
            return [*lines, *self._used(self._variable(node), node, use)]
        left, _, right = lines[-1].partition(" = ")
        return [*(lines[:-1] if left == right else lines), *self._returned(target, use)]

    def _variable(self, assignment: Call) -> Code:
        target, value = assignment.operands
        if isinstance(target, Call):
            raise NoIdiom
        return self.t.variable_holding(text_of(target), value)

    def _moved_up(self, node: Node) -> list[str]:
        """The assignment in `summary(fit <- lm(...))` or `a <- b <- 1` gets a line of its own."""
        while isinstance(node, Call) and node.operands and node.name not in ASSIGNMENTS:
            if python_name(node.name or "~") in _LAZY or node.name in ("{", *LOOPS):
                return []
            node = node.operands[0]
        if not isinstance(node, Call) or node.name not in ASSIGNMENTS:
            return []
        lines = self._simple(node, Use.DROPPED)
        self.t.standing_for[node] = (
            self._variable(node)
            if not isinstance(node.operands[0], Call)
            else self._constant(node.operands[1])
        )
        return lines

    def _constant(self, node: Node) -> Code:
        """A value that may be worked out a second time."""
        if any(isinstance(own, Call) and own.name not in ("c", "<-", "-") for own in parts(node)):
            raise NoIdiom
        return self.t.code(node)

    def _returned(self, target: Node, use: Target) -> list[str]:
        """An assignment at the end of a function is its value too."""
        return [f"return {self.t.name(text_of(target))}"] if use is Use.RETURNED and text_of(target) else []

    def _used(self, code: Code | None, node: Node, use: Target) -> list[str]:
        t = self.t
        if isinstance(use, Symbol):
            return [f"{t.name(use.name)} = {(code or t.stored(node, use.name)).text}"]
        if use is Use.RETURNED:
            return [self._return(code, node)]
        shown, functions = visibility(t, node) if use is Use.PRINTED else (Visibility.NEVER, set())
        if shown is Visibility.BY_BRANCH and not any(assigned_in(node)):
            t.kept_functions |= functions
            return [f"{t.use('R')}.prompt({t.as_string(node)})"]
        code = code or t.value(node)
        if shown is Visibility.BY_BRANCH:  # it binds a variable, so the trace has to do
            shown = Visibility.ALWAYS if t.trace.visible.get(node) else Visibility.NEVER
        if shown is not Visibility.NEVER:
            return printed(t, code, node, unless_none=shown is Visibility.UNLESS_NULL)
        if not calls_in(node) or "(" not in code.text:
            return []  # it does nothing
        is_bare_call = code.binding is Binding.ATOM and code.text.endswith(")") and code.text[0] != "("
        return [code.text if is_bare_call else f"_ = {code.text}"]

    def _return(self, code: Code | None, node: Node) -> str:
        """A function's own variable needs no copy, as nothing edits it afterwards."""
        t = self.t
        if code is None:
            is_own = t.function is not None and t.value(node).owner in locals_of(t.function)
            code = t.stored(node, None if is_own else "")
        if is_call(node, "cat", "stop", "message", "writeLines"):
            return code.text
        return "return" if code.text == "None" else f"return {code.text}"
