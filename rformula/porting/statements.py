"""Statements and blocks."""

from __future__ import annotations

from enum import Enum, auto

from rformula import datasets
from rformula.base.result import python_name
from rformula.porting import idioms, indexing  # noqa: F401  # register their idioms
from rformula.porting.assignments import assignment, unshared
from rformula.porting.code import Code, Form, NoIdiom, string
from rformula.porting.comments import Comments, comment
from rformula.porting.definitions import inside, is_constant, locals_of
from rformula.porting.expressions import Translator, keywords
from rformula.porting.indexing import member_name
from rformula.porting.operators import ascending_range, condition, plus
from rformula.porting.tracing import ASSIGNMENTS, assigned_in, read_in
from rformula.scripts.commands.assignment import variable_of
from rformula.scripts.library import function_named
from rformula.syntax.names import backticked
from rformula.syntax.tree import Argument, Call, Lambda, Node, Symbol

NOT_PORTED = "# NOT PORTED"
# Python imports what it needs, and starts with no variables.
_NOT_NEEDED = {
    "library",
    "require",
    "install.packages",
    "detach",
    "rm",
    "suppressPackageStartupMessages",
    "help",
    "?",
}


class Use(Enum):
    """What becomes of a statement's value."""

    DROPPED = auto()
    PRINTED = auto()
    RETURNED = auto()


def _indented(lines: list[str]) -> list[str]:
    while lines and not lines[0]:
        del lines[0]
    has_code = any(line and not line.startswith("#") for line in lines)
    return [line and f"    {line}" for line in (*lines, *["pass"] * (not has_code))]


class Writer:
    def __init__(self, translator: Translator, source: str) -> None:
        self.t, self.comments = translator, Comments(source)
        self._depth = 0  # of function definitions

    def top_level(self, node: Node) -> list[str]:
        assert node.span is not None
        reason = self.t.trace.failures.get(node)
        if reason is None:
            try:
                return self.statement(node, Use.PRINTED)
            except (NoIdiom, RecursionError):
                reason = self.t.trace.failures[node] = "it has no translation"
        lines = self.comments.before(node.span.start)
        self.comments.skip_to(node.span.end)
        original = node.span.source[node.span.start : node.span.end].split("\n")
        marked = [comment(f"{NOT_PORTED}: {reason}"), *(comment(f"#   {line}") for line in original)]
        return [*lines, *marked[:-1], marked[-1] + self.comments.after(node.span.end)]

    def statement(self, node: Node, use: Use) -> list[str]:
        start, end = (node.span.start, node.span.end) if node.span else (0, 0)
        saved = self.comments.saved()
        try:
            lead = self.comments.before(start)
            if (lines := self._compound(node, use)) is not None:
                return lead + lines
            lines = self._simple(node, use)
        except NoIdiom:
            self.comments.restore(saved)
            lead, lines = self.comments.before(start), self._as_r(node, use)
        inner, trailing = self.comments.before(start, end), self.comments.after(end)
        lines = [*lines[:-1], lines[-1] + trailing] if lines else [trailing.strip()] * bool(trailing)
        return [*lead, *inner, *lines]

    def _as_r(self, node: Node, use: Use) -> list[str]:
        """The whole statement stays R, and hands back the variables that it binds."""
        t, bound = self.t, list(dict.fromkeys(name for name, _ in assigned_in(node)))
        if not bound:
            return self._used(t.kept_as_r(node), node, use)
        result = backticked(bound[0]) if len(bound) == 1 else f"list({', '.join(map(backticked, bound))})"
        code = t.kept_as_r(node, then=f"; {result}")
        t.defined, t.counters, t.kept_functions = (
            t.defined | set(bound),
            t.counters - set(bound),
            t.kept_functions | set(bound),
        )
        t.shown |= set(bound)
        return [
            f"{', '.join(map(t.name, bound))} = {code.text}",
            *[f"return {t.name(bound[0])}"] * (use is Use.RETURNED),
        ]

    def _block(self, node: Node, use: Use) -> list[str]:
        if not (isinstance(node, Call) and node.name == "{"):
            return self.statement(node, use)
        lines = self.comments.before(node.span.start + 1) if node.span else []
        for place, inner in enumerate(node.operands, start=1):
            lines += self.statement(inner, use if place == len(node.operands) else Use.DROPPED)
        closing = self.comments.before(node.span.end - 1, node.span.end) if node.span else []
        return lines + (closing if any(closing) else [])

    def _compound(self, node: Node, use: Use) -> list[str] | None:
        if not isinstance(node, Call):
            return None
        if (
            node.name in ASSIGNMENTS
            and isinstance(node.operands[1], Lambda)
            and not isinstance(node.operands[0], Call)
        ):
            return self._definition(variable_of(node.operands[0]), node.operands[1])
        if node.name == "{":
            return self._block(node, use)
        if node.name == "if":
            return self._if(node, use)
        if node.name in ("for", "while", "repeat"):
            return [self._loop_header(node), *_indented(self._block(node.operands[-1], Use.DROPPED))]
        return None

    def _if(self, node: Call, use: Use) -> list[str]:
        test, yes, *no = node.operands
        lines = [f"if {condition(self.t, test).text}:", *_indented(self._block(yes, use))]
        if no and isinstance(no[0], Call) and no[0].name == "if":
            chained = self._if(no[0], use)
            return [*lines, f"el{chained[0]}", *chained[1:]]
        return [*lines, "else:", *_indented(self._block(no[0], use))] if no else lines

    def _loop_header(self, node: Call) -> str:
        t = self.t
        if node.name != "for":
            return f"while {condition(t, node.operands[0]).text if node.name == 'while' else True}:"
        name, values = variable_of(node.operands[0]), node.operands[1]
        try:
            first, last = ascending_range(t, values)
            text = f"range({first.text}, {plus(last, 1)})"
            t.counters = (
                t.counters | {name}
                if all(own != name for own, _ in assigned_in(node.operands[2]))
                else t.counters - {name}
            )
        except NoIdiom:
            seen, code = t.seen(values), t.code(values)
            if seen.shape not in ("vector", "factor", "list") or (
                code.form is Form.OPAQUE and seen.shape != "list"
            ):
                raise
            text = code.text
            if seen.shape == "list" and seen.named:
                text = f"{code.atom}.values()"
            elif (
                seen.shape != "list" and code.form is not Form.LITERAL and (seen.shortest < 2 or t.reads_data)
            ):
                text = f"{t.module('np')}.atleast_1d({text})"
            t.counters = t.counters - {name}
        t.defined = t.defined | {name}
        return f"for {t.name(name)} in {text}:"

    def _definition(self, name: str, definition: Lambda) -> list[str]:
        t = self.t
        shared = sorted({own for own, call in assigned_in(definition.body) if call.name == "<<-"})
        if set(shared) & locals_of(definition) or _is_method(name, t):
            raise NoIdiom
        t.defined, t.definitions[name] = t.defined | {name}, definition
        self._depth += 1
        try:
            with inside(t, definition) as parameters:
                scope = "global" if self._depth == 1 else "nonlocal"
                lines = [f"{scope} {', '.join(map(t.name, shared))}"] * bool(shared)
                lines += [*self._prelude(definition), *self._block(definition.body, Use.RETURNED)]
        except NoIdiom:
            del t.definitions[name]
            raise
        finally:
            self._depth -= 1
        return [f"def {t.name(name)}({', '.join(parameters)}):", *_indented(lines)]

    def _prelude(self, definition: Lambda) -> list[str]:
        """Defaults that must be worked out, and copies of the arguments that the body edits."""
        t, lines = self.t, []
        edited = {own for own, call in assigned_in(definition.body) if isinstance(call.operands[0], Call)}
        for name, default in definition.parameters:
            python = t.name(str(name))
            if default is not None and not is_constant(default):
                if read_in(default) & locals_of(definition):
                    raise NoIdiom  # R works it out only when it is first used
                lines += [f"if {python} is None:", f"    {python} = {t.stored(default).text}"]
            if name in edited:
                lines.append(f"{python} = {t.imported('copy', 'copy')}({python})")
        return lines

    def _simple(self, node: Node, use: Use) -> list[str]:
        t = self.t
        name = node.name if isinstance(node, Call) and node.name not in t.functions else None
        if not isinstance(node, Call) or name is None:
            return self._used(t.stored(node) if use is Use.RETURNED else t.value(node), node, use)
        if name in ASSIGNMENTS:
            return self._assignment(node, use)
        if (
            name in ("(", "print")
            and len(node.arguments) == 1
            and isinstance(inner := node.operands[0], Call)
            and inner.name in ASSIGNMENTS
        ):
            shown = t.name(variable_of(inner.operands[0]))
            if isinstance(inner.operands[0], Call):
                raise NoIdiom
            return [
                *self._assignment(inner, Use.DROPPED),
                *self._used(Code(shown), node, Use.PRINTED if name == "print" else use, True),
            ]
        if name in ("break", "next"):
            return ["break" if name == "break" else "continue"]
        if name == "return" or (name == "invisible" and len(node.operands) < 2):
            if not node.operands:
                return ["return None"] * (name == "return" or use is Use.RETURNED)
            return self._simple(
                node.operands[0], Use.RETURNED if name == "return" or use is Use.RETURNED else Use.DROPPED
            )
        if name in _NOT_NEEDED or (name.startswith("suppress") and read_in(node) & {"library", "require"}):
            return []
        if name == "data":
            return self._data_sets(node)
        if name == "attach":
            return self._attached(node)
        if name == "print" and use is not Use.RETURNED and not any(map(_is_print_method, t.functions)):
            return [self._print(node)]
        return self._used(t.stored(node) if use is Use.RETURNED else t.value(node), node, use)

    def _assignment(self, node: Call, use: Use) -> list[str]:
        target, value = node.operands
        lines = []
        if (
            isinstance(value, Call) and value.name in ASSIGNMENTS and isinstance(value.operands[0], Symbol)
        ):  # a <- b <- 1
            lines = self._assignment(value, Use.DROPPED)
            self.t.trace.seen[alias := Symbol(value.operands[0].name)] = self.t.seen(value)
            node = Call(node.function, (node.arguments[0], node.arguments[1]._replace(value=alias)))
        lines.append(assignment(self.t, node))
        if use is Use.RETURNED:
            lines.append(
                f"return {self.t.stored(value).text if isinstance(target, Call) else self.t.name(variable_of(target))}"
            )
        return lines

    def _used(self, code: Code, node: Node, use: Use, visible: bool | None = None) -> list[str]:
        t, seen = self.t, self.t.seen(node)
        if use is Use.RETURNED:
            return [f"return {code.text}"]
        if node not in t.trace.seen and isinstance(node, Call):  # in a branch that was not taken
            visible = not getattr(function_named(node.name or ""), "invisible", False)
        if use is Use.DROPPED or not (seen.visible if visible is None else visible):
            return [code.text] if code.text.endswith(")") else []
        if any(map(_is_print_method, t.functions & t.defined)) and getattr(seen.example, "classes", ()):
            return [t.kept_as_r(Call(Symbol("print"), (Argument(None, node),))).text]
        return [f"{'print' if seen.shape == 'result' else t.imported('rprint')}({code.text})"]

    def _print(self, node: Call) -> str:
        t = self.t
        first, *others = node.arguments
        if first.value is None or first.name not in (None, "x"):
            raise NoIdiom
        named = {python_name(name or "digits"): t.value(value).text for name, value in others if value}
        plain = t.seen(first.value).shape == "result" and not named
        return f"{'print' if plain else t.imported('rprint')}({', '.join([t.value(first.value).text, *keywords(named)])})"

    def _data_sets(self, node: Call) -> list[str]:
        """The import at the top does it, unless the script has changed the data set since."""
        t, lines = self.t, []
        for name in (member_name(value) for label, value in node.arguments if value and label is None):
            if python_name(name) not in datasets.NAMES:
                raise NoIdiom
            if name in t.defined:
                lines.append(
                    f"{t.name(name)} = {t.imported('load', 'rformula.datasets')}({string(python_name(name))})"
                )
        return lines

    def _attached(self, node: Call) -> list[str]:
        """The columns that the script names become variables, unless variables already hide them."""
        t, seen = self.t, self.t.seen(node.operands[0])
        if seen.shape != "frame" or not isinstance(node.operands[0], Symbol):
            raise NoIdiom
        frame, lines = t.code(node.operands[0]), []
        for name in seen.example.names:
            if name in t.mentioned and (name not in t.defined or name in t.attached):
                column = unshared(t, frame.then(f"[{string(name)}].values", Form.ARRAY), name, seen)
                lines.append(f"{t.name(name)} = {column.text}")
                t.defined, t.attached = t.defined | {name}, t.attached | {name}
        return lines


def _is_print_method(name: str) -> bool:
    return name.startswith("print.")


def _is_method(name: str, t: Translator) -> bool:
    """R finds an S3 method by its name, and nothing would find a Python function that way."""
    return "." in name and name not in t.mentioned
