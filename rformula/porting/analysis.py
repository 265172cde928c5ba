"""Following a script as it could run on other data, to learn what is sure of each expression."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import inf
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.result import Result, python_name
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.porting import rules
from rformula.porting.code import number
from rformula.porting.facts import UNSEEN, Facts, Size, Varies, describe
from rformula.porting.scanning import (
    ASSIGNMENTS,
    LOOPS,
    QUOTING,
    assigned_in,
    called_name,
    calls_in,
    is_call,
    jumps_out,
    parts,
    root_of,
    text_of,
)
from rformula.porting.tracing import Trace
from rformula.scripts.crossing import for_r
from rformula.scripts.library import Library, function_named
from rformula.syntax.tree import Argument, Call, Constant, Lambda, Node, Symbol

Variables = dict[str, Facts]
_ELEMENTWISE = ("sapply", "lapply", "vapply")
_APPLYING = (
    *_ELEMENTWISE,
    "mapply",
    "Map",
    "apply",
    "tapply",
    "aggregate",
    "by",
    "outer",
    "Filter",
    "tryCatch",
)
_SEEING_COLUMNS = ("with", "within", "transform", "subset")
_DRAWING = ("plot", "points", "lines", "text")  # with a formula, `col = g` is a column too
_CODE_ARGUMENTS = ("subset", "weights", "offset")
# These read variables that their arguments do not name.
DYNAMIC = {
    "as.formula",
    "formula",
    "reformulate",
    "update",
    "get",
    "mget",
    "eval",
    "do.call",
    "exists",
    "UseMethod",
}
_ABSCISSAE = Facts("vector", "double", size=Size.SEVERAL, complete=True, keeps_kind=True)  # of `curve`
_MOST_ROUNDS = 6


class Scope:
    def __init__(self, parent: Scope | None = None, variables: Variables | None = None) -> None:
        self.parent, self.variables = parent, variables or {}
        self.frame: Call | None = None  # the call whose frame's columns these are

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


class Closure(NamedTuple):
    definition: Lambda
    scope: Scope


def matched(formals: Sequence[str], arguments: Sequence[Argument]) -> list[str | None]:
    """The parameter that takes each argument, or None where `...` does."""
    supplied = [Supplied(name, value or Symbol(""), None, None) for name, value in arguments]
    takers = {id(item): formal for formal, item in match_arguments(formals, supplied, python_name)[0].items()}
    return [takers.get(id(item)) for item in supplied]


def data_argument(node: Call, trace: Trace) -> Node | None:
    """The argument among whose columns others may be evaluated."""
    if node.name in _SEEING_COLUMNS or node.name == "attach":
        return dict(node.arguments).get("data") or next(iter(node.operands), None)
    frames = (own for own in node.operands if own in trace.seen and trace.seen[own].shape == "frame")
    return dict(node.arguments).get("data") or next(frames, None)


def _joined(one: Variables, other: Variables, is_open: bool) -> Variables:
    """Where it is open which way a run goes, the trace may have shown only one of two shapes."""
    both = one | other
    for name in one.keys() & other.keys():
        if one[name] is not other[name]:
            both[name] = one[name].join(other[name])
            if is_open and not one[name].is_like(other[name]):
                both[name] = both[name].but(unseen=True)
    return both


class Analysis:
    def __init__(self, statements: Sequence[Node], trace: Trace, given: Mapping[str, Any]) -> None:
        self.trace = trace
        self.facts: dict[Node, Facts] = {}
        self.variables: set[Node] = set()  # the names and calls that were found among the script's variables
        self.outside: set[Node] = set()  # and the names that were found in R's library
        self.columns: dict[Node, Call] = {}  # names of columns, with the call that lets them be seen
        self.attached: dict[Call, dict[str, None]] = defaultdict(dict)  # the columns that each is used for
        self.omitted: set[tuple[Lambda, str]] = set()  # parameters that some call leaves out
        self.reloaded: dict[Node, list[str]] = defaultdict(list)  # variables that `data` replaces
        called = {name for statement in statements for name in calls_in(statement)}
        self._worst = max([Varies.WITH_DATA if given else Varies.NEVER, *map(rules.source_of, called)])
        self._is_dynamic = bool(called & DYNAMIC)
        nodes = [node for statement in statements for node in parts(statement)]
        self._shared = {
            text_of(root_of(own.operands[0])) for own in nodes if isinstance(own, Call) and own.name == "<<-"
        }
        self._library, self._search = Library(), Scope()
        self._scope = self._globals = Scope(self._search, {name: _given(own) for name, own in given.items()})
        self._doubt = Varies.NEVER  # what decides whether the code at hand is run
        self._is_unrun = False
        self._exits: list[Variables] = []
        self._returns: list[Facts] = []
        self._running: dict[Lambda, list[Variables]] = {}
        self._uncalled: dict[Lambda, Closure | None] = {}
        for statement in statements:
            self._statement(statement)
        while closure := next(filter(None, self._uncalled.values()), None):
            with self._doubting(Varies.WITH_DATA, closure.definition.body):
                self._apply(closure, {}, UNSEEN if self._is_unrun else Facts())

    def _statement(self, statement: Node) -> None:
        self._value(statement)
        self._doubt, self._exits, self._returns = Varies.NEVER, [], []
        if not is_call(statement, "data"):  # `load`, `source` and `assign` bind names out of sight
            in_sight = {name for name, _ in assigned_in(statement)}
            self._globals.variables |= {
                own: Facts() for own in self.trace.bound.get(statement, ()) if own not in in_sight
            }

    def was_run(self, node: Node) -> bool:
        return isinstance(node, Constant) or any(own in self.trace.seen for own in parts(node))

    def _seen(self, node: Node) -> Facts | None:
        return None if self._is_unrun else self.trace.seen.get(node)

    @contextmanager
    def _doubting(self, varies: Varies, code: Node) -> Iterator[None]:
        before = self._doubt, self._is_unrun
        self._is_unrun = self._is_unrun or not self.was_run(code)
        self._doubt = Varies.WITH_DATA if self._is_unrun else max(self._doubt, varies)
        yield
        self._doubt, self._is_unrun = self._doubt if jumps_out(code) else before[0], before[1]

    @contextmanager
    def _within(self, scope: Scope) -> Iterator[None]:
        outer, self._scope = self._scope, scope
        yield
        self._scope = outer

    def _note(self, node: Node, facts: Facts) -> Facts:
        self.facts[node] = self.facts[node].join(facts) if node in self.facts else facts
        return facts

    def _value(self, node: Node) -> Facts:
        if isinstance(node, Constant):
            facts = describe(value_of(node, Environment()))
            return self._note(
                node, facts.but(is_int=facts.is_number and facts.complete and number(node).is_int)
            )
        if isinstance(node, Lambda):
            self._uncalled.setdefault(node, closure := Closure(node, self._scope))
            return self._note(
                node, Facts("function", varies=Varies.NEVER, complete=True, closures=frozenset([closure]))
            )
        return self._note(node, self._symbol(node) if isinstance(node, Symbol) else self._call(node))

    def _as_seen(self, node: Node, facts: Facts) -> Facts:
        """The facts of a value that is only passed on, with what the trace adds to them."""
        if (seen := self._seen(node)) is None or facts.unseen:
            return facts if facts.shape != "other" else facts.but(unseen=True)
        if facts.is_fixed:
            return seen.but(is_int=facts.is_int or seen.is_int, closures=facts.closures)
        if facts.shape == "other" and seen.shape == "result":
            return seen.but(varies=facts.varies, complete=facts.complete)
        if facts.shape == "other" and self._doubt > Varies.NEVER and seen.shape == "null":
            return UNSEEN
        changes = {name: getattr(seen, name) for name in ("shape", "kind", "named", "overflows", "example")}
        return facts.but(**changes)

    def _symbol(self, node: Symbol) -> Facts:
        owner = next((scope for scope in self._scope.chain() if node.name in scope.variables), None)
        if owner is None:
            if (value := self._library.find(node.name)) is ABSENT:
                value = function_named(node.name) or ABSENT
            if value is ABSENT:
                return self._as_seen(node, Facts(varies=self._worst))
            self.outside.add(node)
            return describe(value)
        if owner.frame is None or owner.frame.name == "attach":
            self.variables.add(node)
        if owner.frame is not None:
            self.columns[node] = owner.frame
            self.attached[owner.frame][node.name] = None
        facts = owner.variables[node.name]
        if node.name in self._shared:
            facts = Facts(varies=self._worst, closures=facts.closures)
        return self._as_seen(node, facts.varying(self._doubt))

    def _call(self, node: Call) -> Facts:
        name = called_name(node)
        if (function := self._own_function(node)) is not None or name is None:
            return self._own_call(node, function or self._value(node.function))
        operands = node.operands
        if name in ASSIGNMENTS and len(operands) == 2:
            return self._assign(node, *operands)
        if name in ("{", "(", "invisible", "return"):
            values = [describe(None), *map(self._value, operands)]
            self._returns += [values[-1].varying(self._doubt)] * (name == "return")
            return values[-1]
        if name in ("if", "switch") and operands:
            return self._branches(node, self._value(operands[0]).varies, operands[1:])
        if name in LOOPS:
            return self._loop(node)
        if name in ("break", "next"):
            self._exits.append(dict(self._scope.variables))
        if name in ("attach", "detach", "rm", "remove", "data"):
            self._rearrange(node, name)
        if name in ("attach", "detach", "rm", "remove", "data", "library", "require", "::", ":::", *QUOTING):
            return self._as_seen(node, Facts(varies=self._worst))
        return self._library_call(node, name)

    def _own_function(self, node: Call) -> Facts | None:
        """As in R, a variable does not hide a function of the same name."""
        for scope in self._scope.chain():
            facts = scope.variables.get(node.name or "")
            is_unknown = facts is not None and facts.shape == "other" and not function_named(node.name or "")
            if facts is not None and (facts.shape == "function" or facts.closures or is_unknown):
                self.variables.add(node)
                return self._note(node.function, facts)
        return None

    def _assign(self, node: Call, target: Node, source: Node) -> Facts:
        value = stored = self._value(source)
        steps = []
        while isinstance(target, Call) and target.operands:
            steps.append(target)
            target = target.operands[0]
        if steps:
            self._value(steps[0])
        for step in steps:
            stored = self._note(step.function, self._replaced(step, stored))
        name = text_of(target)
        owners = (
            scope for scope in self._scope.chain() if scope is not self._scope and name in scope.variables
        )
        owner = next(owners, self._globals) if node.name == "<<-" else self._scope
        owner.variables[name] = stored.varying(self._doubt)
        return value

    def _replaced(self, step: Call, value: Facts) -> Facts:
        """What a container is after a part of it has been replaced."""
        before = self.facts[step.operands[0]]
        indices = [self.facts.get(own, describe(None)) for own in step.operands[1:]]
        varies = max(own.varies for own in (before, value, *indices))
        seen = self._seen(step.function)
        if seen is None or before.unseen or value.unseen:  # it was set in place, or never run
            part = self.facts[step] if before.shape == "frame" else before
            is_alike = part.kind == value.kind or (part.is_number and value.is_number)
            if step.name not in ("[", "[[", "$") or not is_alike or value.shape not in ("vector", "factor"):
                return before.but(example=None, complete=False) if before.shape == "frame" else UNSEEN
            seen = before.but(
                kind=before.kind if before.kind == value.kind or not before.is_number else "double"
            )
        elif varies is Varies.NEVER:
            return seen
        keeps_size = step.function not in self.trace.stretched and before.shape == seen.shape
        may_grow = step.name in ("[", "[[") and any(
            own.varies is Varies.WITH_DATA and not own.is_logical for own in indices
        )
        if not keeps_size or may_grow or before.dims is None:
            is_same = keeps_size or (before.shape == "frame" and step.name != "[")
            seen = rules.sized(
                seen, before.size if (is_same and not may_grow) or before.is_several else Size.ANY
            )
        return seen.but(
            varies=varies,
            complete=before.complete
            and value.complete
            and not may_grow
            and (keeps_size or seen.shape == "frame"),
            least=-inf,
            most=inf,
            is_int=False,
            keeps_kind=before.keeps_kind and (before.kind == "double" == seen.kind or value.keeps_kind),
        )

    def _branches(self, node: Call, varies: Varies, branches: Sequence[Node]) -> Facts:
        scope, before = self._scope, self._scope.variables
        is_open = max(varies, self._doubt) > Varies.NEVER or not all(map(self.was_run, branches))
        is_exhaustive = node.name == "if" and len(branches) == 2
        outcomes = [] if is_exhaustive else [before | {"": describe(None)}]
        for branch in branches:
            scope.variables = dict(before)
            with self._doubting(varies, branch):
                value = self._value(branch).varying(self._doubt)
            last = (
                branch.operands[-1]
                if isinstance(branch, Call) and branch.name == "{" and branch.operands
                else branch
            )
            if not is_call(last, "stop", "return", "break", "next"):
                outcomes.append(scope.variables | {"": value})
        scope.variables = outcomes.pop() if outcomes else before | {"": Facts(varies=varies)}
        for outcome in outcomes:
            scope.variables = _joined(scope.variables, outcome, is_open)
        return self._as_seen(node, scope.variables.pop(""))

    def _loop(self, node: Call) -> Facts:
        """The body is followed until it teaches nothing new."""
        scope, body, outer_exits, doubt = self._scope, node.operands[-1], self._exits, self._doubt
        values = self._value(node.operands[1]) if node.name == "for" else None
        varies = Varies.NEVER if values is None or values.dims else values.varies
        for round_ in range(_MOST_ROUNDS):
            start, self._exits, doubted = dict(scope.variables), [], self._doubt
            if values is not None:
                scope.variables[text_of(node.operands[0])] = rules.element_of(values)
            elif node.name == "while":
                varies = self._value(node.operands[0]).varies
            with self._doubting(varies, body):
                self._value(body)
            end, is_open = scope.variables, max(varies, self._doubt) > Varies.NEVER
            for state in self._exits:
                end = _joined(end, state, is_open)
            scope.variables = _joined(start, end, is_open)
            for name, facts in scope.variables.items():
                if round_ and name in start and facts is not start[name]:  # a counter has no last value
                    least, most = start[name].least, start[name].most
                    changes = {
                        "least": least if facts.least == least else -inf,
                        "most": most if facts.most == most else inf,
                    }
                    scope.variables[name] = facts.but(**changes)
            if scope.variables == start and self._doubt == doubted:
                break
        if values is not None and values.size is not Size.ANY:  # it runs at least once
            scope.variables = end
        self._exits = outer_exits
        self._doubt = self._doubt if jumps_out(node) else doubt
        return describe(None)

    def _rearrange(self, node: Call, name: str) -> None:
        named = [text_of(value) for label, value in node.arguments if label is None]
        variables = self._globals.variables
        if name == "attach" and node.operands:
            self._search.parent = attached = self._columns(
                node, self._value(node.operands[0]), self._search.parent
            )
            self.attached[node] |= {
                own: None for own in attached.variables if self._is_dynamic and own not in variables
            }
        elif name == "detach":
            for scope in list(self._search.chain()):
                frame = scope.parent and scope.parent.frame
                if scope.parent and frame and (not named or text_of(frame.operands[0]) == named[0]):
                    scope.parent = scope.parent.parent
                    break
        elif name == "data":
            for own in variables.keys() & named:
                self.reloaded[node].append(own)
                variables[own] = describe(self._library.find(own))
        elif self._scope is self._globals and self._doubt is Varies.NEVER:
            is_all = not named and "ls" in calls_in(node) and len(list(parts(node))) == 2
            self._globals.variables = {
                own: facts for own, facts in variables.items() if own not in named and not is_all
            }

    def _columns(self, node: Call, frame: Facts, parent: Scope | None) -> Scope:
        column = Facts(varies=frame.varies)
        names = frame.names
        scope = Scope(
            parent, {own: rules.column_of(frame, own) if frame.shape == "frame" else column for own in names}
        )
        scope.frame = node
        return scope

    def _own_call(self, node: Call, function: Facts) -> Facts:
        inputs = [UNSEEN if value is None else self._value(value) for _, value in node.arguments]
        has_dots = any(text_of(own) == "..." for own in node.operands)
        rest = Facts(varies=self._worst) if has_dots else None
        results = []
        for closure in function.closures:
            formals = {python_name(str(own.name)): str(own.name) for own in closure.definition.parameters}
            try:
                takers = matched(list(formals), node.arguments)
            except RFormulaError:
                return UNSEEN
            arguments = {formals[own]: facts for own, facts in zip(takers, inputs) if own and not has_dots}
            extra = [facts.varies for own, facts in zip(takers, inputs) if own is None]
            results.append(
                self._apply(closure, arguments | {"...": Facts(varies=max([self._doubt, *extra]))}, rest)
            )
        if not results:
            results = [Facts(varies=max([self._worst, *(own.varies for own in inputs)]))]
            self._call_back(node, inputs, Facts())
        facts = results[0]
        for other in results[1:]:
            facts = facts.join(other)
        return self._as_seen(node, facts)

    def _apply(self, closure: Closure, arguments: Variables, rest: Facts | None) -> Facts:
        """Follow a function's body. Parameters that are not among the arguments have the facts `rest`."""
        definition = closure.definition
        self._uncalled[definition] = None
        if definition in self._running:
            self._running[definition].append(arguments)
            return Facts(varies=self._worst)
        outer = self._returns, self._exits, self._doubt
        again: list[Variables] = []
        self._running[definition], self._returns, self._exits = again, [], []
        for _ in range(2):
            with self._within(Scope(closure.scope, dict(arguments))):
                self._bind_the_rest(definition, rest)
                self._returns.append(self._value(definition.body).varying(self._doubt))
            if not again:
                break
            self._doubt = max(self._doubt, self._worst)
            for recursive in again:
                arguments = _joined(arguments, recursive, False)
            arguments = {name: own.but(least=-inf, most=inf) for name, own in arguments.items()}
        result = {"": self._returns.pop()}
        for returned in self._returns:
            result = _joined(result, {"": returned}, self._doubt > Varies.NEVER)
        del self._running[definition]
        self._returns, self._exits, self._doubt = outer
        return result[""]

    def _bind_the_rest(self, definition: Lambda, rest: Facts | None) -> None:
        variables = self._scope.variables
        for name, default in definition.parameters:
            if name is None or name in variables:
                continue
            if default is not None:
                with self._doubting(Varies.NEVER, default):
                    facts = self._value(default)
                variables[name] = facts if rest is None else rest
            else:
                self.omitted |= {(definition, name)} if rest is None else set()
                variables[name] = rest or Facts(varies=self._worst)

    def _call_back(self, node: Call, inputs: list[Facts], rest: Facts) -> list[Facts]:
        """Follow the functions among the arguments, and give their results in their places."""
        outputs = list(inputs)
        for place, function in enumerate(inputs):
            for closure in function.closures:
                formals = [str(own.name) for own in closure.definition.parameters]
                is_elementwise = (
                    node.name in _ELEMENTWISE and place == 1 and formals and not node.arguments[0].name
                )
                element = rules.element_of(inputs[0]) if inputs[0].shape != "factor" else rest
                is_steady = is_elementwise and inputs[0].dims is not None
                with self._doubting(Varies.NEVER if is_steady else rest.varies, closure.definition.body):
                    first = {formals[0]: element} if is_elementwise and formals[0] != "..." else {}
                    others = (
                        None if is_elementwise and len(inputs) == 2 else UNSEEN if self._is_unrun else rest
                    )
                    outputs[place] = self._apply(closure, first, others)
        return outputs

    def _arguments(self, node: Call, name: str) -> list[Facts]:
        """The facts of the operands, which some functions evaluate among the columns of a frame."""
        operands = node.operands[:1] if name in ("$", "@") else node.operands
        if name == "curve" and operands:
            with self._within(Scope(self._scope, {"x": _ABSCISSAE})):
                height = self._value(operands[0])
            return [height, *map(self._value, operands[1:])]
        if name in ("replicate", "local"):
            with self._within(Scope(self._scope)):
                return [self._value(own) for own in operands]
        sees_all = name in _SEEING_COLUMNS or (
            name in _DRAWING and any(is_call(own, "~") for own in operands)
        )
        data = data_argument(node, self.trace)
        seeing = {
            own for label, own in node.arguments if sees_all or label in _CODE_ARGUMENTS or is_call(own, "~")
        }
        known = {own: self._value(own) for own in operands if own is data or own not in seeing}
        if len(known) == len(operands):
            return list(known.values())
        with self._within(self._columns(node, known[data] if data else UNSEEN, self._scope)):
            return [known.get(own) or self._operand(own) for own in operands]

    def _operand(self, node: Node) -> Facts:
        """A formula that is used where it is written reads its variables now."""
        if isinstance(node, Call) and node.name == "~":
            varies = max([Varies.NEVER, *(self._term(own) for own in node.operands)])
            return self._note(node, Facts("result", size=Size.SEVERAL, varies=varies, complete=True))
        return self._value(node)

    def _term(self, node: Node) -> Varies:
        if isinstance(node, Call) and node.name in ("~", "+", "-", "*", ":", "/", "|", "^", "(", "%in%"):
            return max([Varies.NEVER, *map(self._term, node.operands)])
        return Varies.NEVER if text_of(node) == "." else self._value(node).varies

    def _library_call(self, node: Call, name: str) -> Facts:
        if name == "~":
            return self._operand(node).varying(self._worst)
        inputs = self._arguments(node, name)
        varies = max(
            [
                rules.source_of(name),
                self._worst if name in DYNAMIC else Varies.NEVER,
                *(own.varies for own in inputs),
            ]
        )
        if any(own.closures for own in inputs):
            inputs = self._call_back(
                node, inputs, Facts(varies=varies if name in _APPLYING else Varies.WITH_DATA)
            )
            varies = max(varies, *(own.varies for own in inputs))
        elif any(own.shape == "function" for own in inputs):  # such as `sapply(1:3, rnorm)`
            varies = max(varies, *(rules.source_of(text_of(own)) for own in node.operands))
            inputs = [
                Facts(varies=varies) if own.shape == "function" and name in _APPLYING else own
                for own in inputs
            ]
        if name == "with" and len(inputs) == 2:
            return self._as_seen(node, inputs[1].varying(varies))
        seen = self._seen(node)
        if seen is None or (seen.shape != "result" and any(own.unseen for own in inputs)):
            seen, varies = self._expected(node, name, inputs), Varies.WITH_DATA
            if seen.unseen:
                return seen
        facts = seen if varies is Varies.NEVER else self._by_rule(node, name, seen, inputs, varies)
        if facts.is_single and seen.least > -inf and rules.is_int_arithmetic(name, inputs):
            facts = facts.but(is_int=True)
        return facts

    def _expected(self, node: Call, name: str, inputs: list[Facts]) -> Facts:
        if name in ("$", "[["):
            return rules.column_of(
                inputs[0],
                text_of(node.operands[-1]) * (name == "$" or isinstance(node.operands[-1], Constant)),
            )
        if name != "[":
            return rules.expected(name, inputs)
        subscripts = [value for _, value in node.arguments[1:]]
        if (
            inputs[0].shape == "frame"
            and len(subscripts) == 2
            and subscripts[1] is None
            and len(inputs[0].names) > 1
        ):
            return inputs[0]
        if inputs[0].shape in ("vector", "factor") and len(inputs) == len(node.arguments) == 2:
            return inputs[0].but(size=inputs[1].size)
        return UNSEEN

    def _by_rule(self, node: Call, name: str, seen: Facts, inputs: list[Facts], varies: Varies) -> Facts:
        if name == "$" or (name == "[[" and inputs[0].shape not in ("vector", "factor", "matrix")):
            return rules.of_part(seen, inputs[0], varies)
        if name in ("[", "[["):
            given = iter(inputs[1:])
            indices = [(label, value and next(given)) for label, value in node.arguments[1:]]
            return rules.of_subscript(
                seen, inputs[0], [own for label, own in indices if label is None], varies
            )
        return rules.of_call(name, seen, inputs, [label for label, value in node.arguments if value], varies)


def _given(value: Any) -> Facts:
    """A variable of the caller's is data. A list does not compute as a vector does, so it promises nothing."""
    if not isinstance(value, pd.DataFrame | pd.Series | np.ndarray | Result | Real | str):
        return UNSEEN
    facts = describe(for_r(value))
    return rules.sized(facts, facts.size).but(
        varies=Varies.WITH_DATA, complete=False, least=-inf, most=inf, is_int=False, keeps_kind=False
    )
