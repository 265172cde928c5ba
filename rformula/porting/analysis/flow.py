"""Following a script as it could run on other data, to learn what is sure of each expression."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from math import inf
from typing import Any

from rformula.base.errors import RFormulaError
from rformula.base.names import python_name
from rformula.porting.analysis import rules
from rformula.porting.analysis.arguments import data_argument, matched, seeing_columns
from rformula.porting.analysis.functions import DYNAMIC, source_of
from rformula.porting.analysis.inference import (
    ABSCISSAE,
    after_replacing,
    of_applied,
    of_constant,
    of_given,
    of_library_call,
)
from rformula.porting.analysis.scopes import Closure, Scope, Scopes, Variables, either, joined, widened
from rformula.porting.reading.scanning import (
    ASSIGNMENTS,
    LOOPS,
    QUOTING,
    assigned_in,
    called_name,
    calls_in,
    has_default,
    is_call,
    jumps_out,
    last_of,
    parts,
    root_of,
    starting_totals,
    text_of,
)
from rformula.porting.tracing.facts import UNSEEN, Facts, Size, Varies, describe
from rformula.porting.tracing.trace import Trace
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

_ELEMENTWISE = ("sapply", "lapply", "vapply")
# These call a function at once, with parts of their other arguments.
_APPLYING = (*_ELEMENTWISE, "mapply", "Map", "apply", "tapply", "aggregate", "by", "outer", "tryCatch")
_REARRANGING = ("attach", "detach", "rm", "remove", "data")
_MOST_ROUNDS = 6


class Analysis(Scopes):
    """Each statement is followed with facts in place of values, through every branch and every call."""

    def __init__(self, statements: Sequence[Node], trace: Trace, given: Mapping[str, Any]) -> None:
        called = {name for statement in statements for name in calls_in(statement)}
        super().__init__({name: of_given(own) for name, own in given.items()}, bool(called & DYNAMIC))
        self.trace = trace
        self.facts: dict[Node, Facts] = {}
        self.omitted: set[tuple[Lambda, str]] = set()  # parameters that some call leaves out
        # For a value that may come from anywhere in the script.
        self._worst = max([Varies.WITH_DATA if given else Varies.NEVER, *map(source_of, called)])
        nodes = [node for statement in statements for node in parts(statement)]
        self._shared = {
            text_of(root_of(own.operands[0])) for own in nodes if isinstance(own, Call) and own.name == "<<-"
        }
        self._starting_totals = starting_totals(nodes) if self._worst is Varies.WITH_DATA else set()
        self._doubt = Varies.NEVER  # what decides whether the code at hand is run
        self._is_unrun = False  # the trace never came here
        self._exits: list[Variables] = []  # at each `break` and `next` of the loop at hand
        self._returns: list[Facts] = []
        self._running: dict[Lambda, list[Variables]] = {}  # with the arguments of their recursive calls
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
            self.globals.variables |= {
                own: Facts() for own in self.trace.bound.get(statement, ()) if own not in in_sight
            }

    def was_run(self, node: Node) -> bool:
        return isinstance(node, Constant) or any(own in self.trace.seen for own in parts(node))

    def _seen(self, node: Node) -> Facts | None:
        return None if self._is_unrun else self.trace.seen.get(node)

    @contextmanager
    def _doubting(self, varies: Varies, code: Node) -> Iterator[None]:
        """Inside code that may not be run. If it can jump out, neither may what follows it."""
        before = self._doubt, self._is_unrun
        self._is_unrun = self._is_unrun or not self.was_run(code)
        self._doubt = Varies.WITH_DATA if self._is_unrun else max(self._doubt, varies)
        yield
        self._doubt, self._is_unrun = self._doubt if jumps_out(code) else before[0], before[1]

    def _note(self, node: Node, facts: Facts) -> Facts:
        self.facts[node] = self.facts[node].join(facts) if node in self.facts else facts
        return facts

    def _value(self, node: Node) -> Facts:
        if isinstance(node, Constant):
            return self._note(node, of_constant(node, may_be_int=node not in self._starting_totals))
        if isinstance(node, Lambda):
            self._uncalled.setdefault(node, closure := Closure(node, self.scope))
            return self._note(
                node,
                Facts(shape="function", varies=Varies.NEVER, complete=True, closures=frozenset([closure])),
            )
        return self._note(node, self._symbol(node) if isinstance(node, Symbol) else self._call(node))

    def _as_seen(self, node: Node, facts: Facts) -> Facts:
        """The facts of a value that is only passed on, with what the trace adds to them."""
        if (seen := self._seen(node)) is None or facts.unseen:
            return facts if facts.shape != "other" else facts.but(unseen=True)
        if facts.is_fixed:
            is_int, doubles = facts.is_int or seen.is_int, max(facts.doubles, seen.doubles)
            return seen.but(is_int=is_int, doubles=doubles, closures=facts.closures)
        if facts.shape == "other" and seen.shape == "result":
            return seen.but(varies=facts.varies, complete=facts.complete)
        if facts.shape == "other" and self._doubt > Varies.NEVER and seen.shape == "null":
            return UNSEEN
        return facts.but(
            shape=seen.shape,
            kind=seen.kind,
            named=seen.named,
            example=seen.example,
            reach=max(facts.reach, seen.reach) if facts.varies is Varies.WITH_DATA else seen.reach,
        )

    def _symbol(self, node: Symbol) -> Facts:
        facts = self.find(node)
        if facts is None or (node.name in self._shared and node in self.variables):
            facts = Facts(varies=self._worst, closures=facts.closures if facts else frozenset())
        elif node not in self.variables and node not in self.columns:
            return facts
        return self._as_seen(node, facts.varying(self._doubt))

    def _call(self, node: Call) -> Facts:
        name = called_name(node)
        if (function := self.find_function(node)) is not None:
            return self._own_call(node, self._note(node.function, function))
        if name is None:
            return self._own_call(node, self._value(node.function))
        operands = node.operands
        if name in ASSIGNMENTS and len(operands) == 2:
            return self._assign(node, *operands)
        if name in ("{", "(", "invisible", "return"):
            values = [describe(None), *map(self._value, operands)]
            if name == "return":
                self._returns.append(values[-1].varying(self._doubt))
            return values[-1]
        if name in ("if", "switch") and operands:
            return self._branches(node, self._value(operands[0]).varies, operands[1:])
        if name in LOOPS:
            return self._loop(node)
        if name in ("break", "next"):
            self._exits.append(dict(self.scope.variables))
        if name == "attach" and operands:
            self.attach(node, self._value(operands[0]))
        elif name in ("detach", "data") or (name in _REARRANGING and self._doubt is Varies.NEVER):
            self.rearrange(node)
        if name in (*_REARRANGING, "library", "require", "::", ":::", *QUOTING):
            return self._as_seen(node, Facts(varies=self._worst))
        return self._library_call(node, name)

    def _assign(self, node: Call, target: Node, source: Node) -> Facts:
        value = stored = self._value(source)
        steps = []
        while isinstance(target, Call) and target.operands:
            steps.append(target)
            target = target.operands[0]
        if steps:
            self._value(steps[0])
        for step in steps:
            seen, has_grown = self._seen(step.function), step.function in self.trace.stretched
            stored = self._note(step.function, after_replacing(step, self.facts, stored, seen, has_grown))
        name = text_of(target)
        owners = (
            scope for scope in self.scope.chain() if scope is not self.scope and name in scope.variables
        )
        owner = next(owners, self.globals) if node.name == "<<-" else self.scope
        owner.variables[name] = stored.varying(self._doubt)
        return value

    def _branches(self, node: Call, varies: Varies, branches: Sequence[Node]) -> Facts:
        scope, before = self.scope, self.scope.variables
        is_open = max(varies, self._doubt) > Varies.NEVER or not all(map(self.was_run, branches))
        outcomes = [] if has_default(node) else [(describe(None), before)]
        for branch in branches:
            scope.variables = dict(before)
            with self._doubting(varies, branch):
                value = self._value(branch).varying(self._doubt)
            if not is_call(last_of(branch), "stop", "return", "break", "next"):
                outcomes.append((value, scope.variables))
        value, scope.variables = outcomes.pop() if outcomes else (Facts(varies=varies), before)
        for other, variables in outcomes:
            value, scope.variables = (
                either(value, other, is_open),
                joined(scope.variables, variables, is_open),
            )
        return self._as_seen(node, value)

    def _loop(self, node: Call) -> Facts:
        """The body is followed until it teaches nothing new."""
        scope, body, outer_exits, doubt = self.scope, node.operands[-1], self._exits, self._doubt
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
                end = joined(end, state, is_open)
            scope.variables = joined(start, end, is_open)
            if round_:
                scope.variables = widened(start, scope.variables)
            if scope.variables == start and self._doubt == doubted:
                break
        if values is not None and values.size is not Size.ANY:  # it runs at least once
            scope.variables = end
        self._exits = outer_exits
        self._doubt = self._doubt if jumps_out(node) else doubt
        return describe(None)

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
        return self._as_seen(node, reduce(Facts.join, results))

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
        for _ in range(2):  # once more if it calls itself, with what it passes on
            with self.within(Scope(closure.scope, dict(arguments))):
                self._bind_the_rest(definition, rest)
                self._returns.append(self._value(definition.body).varying(self._doubt))
            if not again:
                break
            self._doubt = max(self._doubt, self._worst)
            for recursive in again:
                arguments = joined(arguments, recursive, False)
            arguments = {name: own.but(least=-inf, most=inf) for name, own in arguments.items()}
        result = self._returns.pop()
        for returned in self._returns:
            result = either(result, returned, self._doubt > Varies.NEVER)
        del self._running[definition]
        self._returns, self._exits, self._doubt = outer
        return result

    def _bind_the_rest(self, definition: Lambda, rest: Facts | None) -> None:
        variables = self.scope.variables
        for name, default in definition.parameters:
            if name is None or name in variables:
                continue
            if default is not None:
                with self._doubting(Varies.NEVER, default):
                    facts = self._value(default)
                variables[name] = facts if rest is None else rest
            else:
                if rest is None:
                    self.omitted.add((definition, name))
                variables[name] = rest or Facts(varies=self._worst)

    def _call_back(self, node: Call, inputs: list[Facts], rest: Facts) -> list[Facts]:
        """Follow the functions among the arguments, and give their results in their places."""
        outputs = list(inputs)
        for place, function in enumerate(inputs):
            is_elementwise = node.name in _ELEMENTWISE and place == 1 and not node.arguments[0].name
            is_steady = is_elementwise and inputs[0].dims is not None
            for closure in function.closures:
                first = next((str(own.name) for own in closure.definition.parameters), "...")
                known = {}
                if is_elementwise and first != "...":
                    known[first] = rest if inputs[0].shape == "factor" else rules.element_of(inputs[0])
                with self._doubting(Varies.NEVER if is_steady else rest.varies, closure.definition.body):
                    others = UNSEEN if self._is_unrun else rest
                    has_others = not is_elementwise or len(inputs) > 2
                    outputs[place] = self._apply(closure, known, others if has_others else None)
        return outputs

    def _arguments(self, node: Call, name: str) -> list[Facts]:
        """The facts of the operands, which some functions evaluate among the columns of a frame."""
        operands = node.operands[:1] if name in ("$", "@") else node.operands
        if name == "curve" and operands:
            with self.within(Scope(self.scope, {"x": ABSCISSAE})):
                height = self._value(operands[0])
            return [height, *map(self._value, operands[1:])]
        if name in ("replicate", "local"):
            with self.within(Scope(self.scope)):
                return [self._value(own) for own in operands]
        data, seeing = data_argument(node, self.trace), seeing_columns(node)
        known = {own: self._value(own) for own in operands if own is data or own not in seeing}
        if len(known) == len(operands):
            return list(known.values())
        with self.within(Scope.of_columns(node, known[data] if data else UNSEEN, self.scope)):
            return [known.get(own) or self._operand(own) for own in operands]

    def _operand(self, node: Node) -> Facts:
        """A formula that is used where it is written reads its variables now."""
        if isinstance(node, Call) and node.name == "~":
            varies = max([Varies.NEVER, *(self._term(own) for own in node.operands)])
            return self._note(node, Facts(shape="result", size=Size.SEVERAL, varies=varies, complete=True))
        return self._value(node)

    def _term(self, node: Node) -> Varies:
        if isinstance(node, Call) and node.name in ("~", "+", "-", "*", ":", "/", "|", "^", "(", "%in%"):
            return max([Varies.NEVER, *map(self._term, node.operands)])
        return Varies.NEVER if text_of(node) == "." else self._value(node).varies

    def _library_call(self, node: Call, name: str) -> Facts:
        if name == "~":
            return self._operand(node).varying(self._worst)
        inputs = self._arguments(node, name)
        is_open = name in DYNAMIC or name in ("try", "tryCatch")  # anything may decide that code stops
        varies = max(
            source_of(name), self._worst if is_open else Varies.NEVER, *(own.varies for own in inputs)
        )
        if any(own.closures for own in inputs):
            inputs = self._call_back(
                node, inputs, Facts(varies=varies if name in _APPLYING else Varies.WITH_DATA)
            )
            varies = max(varies, *(own.varies for own in inputs))
        elif any(own.shape == "function" for own in inputs):  # such as `sapply(1:3, rnorm)`
            varies = max(varies, *(source_of(text_of(own)) for own in node.operands))
            inputs = [
                of_applied(text_of(operand), varies) if own.shape == "function" and name in _APPLYING else own
                for operand, own in zip(node.operands, inputs)
            ]
        if name == "with" and len(inputs) == 2:
            return self._as_seen(node, inputs[1].varying(varies))
        return of_library_call(node, name, self._seen(node), inputs, varies)
