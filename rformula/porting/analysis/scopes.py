"""Where each name in a script is found: among its variables, the columns of a frame, or R's library."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from rformula.evaluation.environments import ABSENT
from rformula.porting.analysis.rules import column_of
from rformula.porting.reading.scanning import calls_in, parts, text_of
from rformula.porting.tracing.facts import Facts, describe
from rformula.scripts.library import Library, function_named
from rformula.syntax.tree import Call, Lambda, Node, Symbol

Variables = dict[str, Facts]


@dataclass(eq=False)
class Scope:
    parent: Scope | None = None
    variables: Variables = field(default_factory=dict)
    frame: Call | None = None  # the call that lets them be seen, if they are columns

    @classmethod
    def of_columns(cls, call: Call, frame: Facts, parent: Scope | None) -> Scope:
        item = Facts(varies=frame.varies)
        columns = {own: column_of(frame, own) if frame.shape == "frame" else item for own in frame.names}
        return cls(parent, columns, call)

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


class Closure(NamedTuple):
    definition: Lambda
    scope: Scope


def either(one: Facts, other: Facts, is_open: bool) -> Facts:
    """Where it is open which way a run goes, the trace may have shown only one of two shapes."""
    if one is other:
        return one
    return one.join(other).but(unseen=True) if is_open and not one.is_like(other) else one.join(other)


def joined(one: Variables, other: Variables, is_open: bool) -> Variables:
    return one | other | {name: either(one[name], other[name], is_open) for name in one.keys() & other.keys()}


def widened(before: Variables, after: Variables) -> Variables:
    """A bound that moves with each round of a loop is no bound."""
    return after | {
        name: facts.but(
            least=facts.least if facts.least == before[name].least else -inf,
            most=facts.most if facts.most == before[name].most else inf,
        )
        for name, facts in after.items()
        if before.get(name, facts) is not facts
    }


class Scopes:
    """The scopes of the code at hand, and a record of where each name was found."""

    def __init__(self, given: Variables, builds_names: bool) -> None:
        self.variables: set[Node] = set()  # the names and calls that were found among the script's variables
        self.outside: set[Node] = set()  # and the names that were found in R's library
        self.columns: dict[Node, Call] = {}  # names of columns, with the call that lets them be seen
        self.attached: dict[Call, set[str]] = defaultdict(set)  # the columns that each `attach` is used for
        self.reloaded: dict[Node, set[str]] = defaultdict(set)  # the variables that each `data` replaces
        self._builds_names = builds_names
        self._library, self._search = Library(), Scope()
        self.scope = self.globals = Scope(self._search, given)

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        yield
        self.scope = outer

    def find(self, node: Symbol) -> Facts | None:
        owner = next((scope for scope in self.scope.chain() if node.name in scope.variables), None)
        if owner is None:
            if (value := self._library.find(node.name)) is ABSENT:
                return None
            self.outside.add(node)
            return describe(value)
        if owner.frame is not None and owner.frame.name != "attach":
            self.columns[node] = owner.frame
        else:
            self.variables.add(node)
            if owner.frame is not None:
                self.attached[owner.frame].add(node.name)
        return owner.variables[node.name]

    def was_found(self, node: Node) -> bool:
        return node in self.variables or node in self.outside or node in self.columns

    def find_function(self, node: Call) -> Facts | None:
        """The script's own. As in R, a variable does not hide a function of the same name."""
        name = node.name or ""
        for facts in (scope.variables[name] for scope in self.scope.chain() if name in scope.variables):
            may_be_function = facts.shape == "other" and not function_named(name)
            if facts.shape == "function" or facts.closures or may_be_function:
                self.variables.add(node)
                return facts
        return None

    def attach(self, node: Call, frame: Facts) -> None:
        self._search.parent = Scope.of_columns(node, frame, self._search.parent)
        if self._builds_names:  # then any column may be wanted
            self.attached[node] |= set(frame.names) - self.globals.variables.keys()

    def rearrange(self, node: Call) -> None:
        """Follow `detach`, `data` or `rm`."""
        named = [text_of(value) for label, value in node.arguments if label is None]
        variables = self.globals.variables
        if node.name == "detach":
            for scope in self._search.chain():
                below = scope.parent
                if below and below.frame and named[:1] in ([], [text_of(below.frame.operands[0])]):
                    scope.parent = below.parent
                    break
        elif node.name == "data":
            self.reloaded[node] |= variables.keys() & named
            variables |= {name: describe(self._library.find(name)) for name in self.reloaded[node]}
        elif self.scope is self.globals:
            is_all = not named and "ls" in calls_in(node) and len(list(parts(node))) == 2
            for name in list(variables) if is_all else named:
                variables.pop(name, None)
