"""What is kept for the whole script while it is written as Python: its names and its imports."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rformula.base.names import python_name
from rformula.porting.analysis.flow import Analysis
from rformula.porting.reading.scanning import assigned_in, parts, text_of
from rformula.porting.tracing.facts import UNSEEN, Facts
from rformula.scripts.dispatch import GENERICS
from rformula.syntax.tree import Call, Lambda, Node, Symbol

_READING_CODE = ("print", "body", "formals", "args", "deparse", "dput", "environment")
_ALWAYS_TAKEN = {"R_NAMES", "rformula", "args", "kwargs"}


@dataclass
class Draft:
    """What one pass over the script finds out, and the next one builds on."""

    globals_used: set[str] = field(default_factory=set)  # such as `np` and `len`, which no variable may hide
    edited: set[str] = field(default_factory=set)  # the variables that are changed in place
    read_whole: set[Node] = field(default_factory=set)  # the names that are read other than as a subscript
    kept_functions: set[Lambda] = field(default_factory=set)
    is_done: bool = False

    def follows(self, earlier: Draft, variables: set[str]) -> bool:
        """Take in the earlier findings, and say whether they were all that this pass needed."""
        is_enough = earlier.is_done and not (self.globals_used - earlier.globals_used) & variables
        is_enough &= self.edited <= earlier.edited and self.kept_functions <= earlier.kept_functions
        self.globals_used |= earlier.globals_used
        self.edited |= earlier.edited
        self.read_whole |= earlier.read_whole
        self.kept_functions |= earlier.kept_functions
        self.is_done = True
        return is_enough


class Context:
    def __init__(
        self, statements: Sequence[Node], analysis: Analysis, given: Collection[str], earlier: Draft
    ) -> None:
        self.analysis, self.trace, self.given = analysis, analysis.trace, set(given)
        self.earlier, self.draft, self._statements = earlier, Draft(), statements
        self.nodes = [node for statement in statements for node in parts(statement)]
        definitions = [node for node in self.nodes if isinstance(node, Lambda)]
        bodies = [*statements, *(definition.body for definition in definitions)]
        self.bindings = [binding for body in bodies for binding in assigned_in(body)]
        self.variables = self.given | {name for name, _ in self.bindings}
        self.variables |= {str(own.name) for definition in definitions for own in definition.parameters}
        self.variables |= {
            name for names in (*self.trace.bound.values(), *analysis.attached.values()) for name in names
        }
        self.globals = self.given | {name for names in self.trace.bound.values() for name in names}
        self.python_names = {name: name for name in self.given}
        self._taken = set(self.given)
        self._helper_names: dict[str, str] = {}
        self.shown: set[str] = set()  # variables whose names get printed, as in a `Call:` line
        self.quoted: set[str] = set()  # and those that a string of R reads
        self.imports: dict[str, set[str]] = defaultdict(set)
        for name in sorted(self.variables, key=lambda name: (not name.isidentifier(), name)):
            self.name(name)

    @cached_property
    def functions(self) -> set[str]:
        """The names that the script gives to functions."""
        return {name for name, call in self.bindings if self.facts(call.operands[1]).shape == "function"}

    @cached_property
    def kept_functions(self) -> set[Lambda]:
        """Those that stay R's: S3 methods, any whose code is printed, and any that could not be ported."""
        generics = {
            text_of(own.operands[0])
            for own in self.nodes
            if isinstance(own, Call) and own.name == "UseMethod" and own.operands
        }
        prefixes = tuple(f"{generic}." for generic in (*generics, *GENERICS, "Ops"))
        called = {own.name for own in self.nodes if isinstance(own, Call | Symbol)}
        has_classes = bool(generics or called & {"class", "structure", "oldClass", "attr"})
        for name, call in self.bindings:
            is_method = has_classes and name.startswith(prefixes)
            if isinstance(definition := call.operands[1], Lambda) and (is_method or name.endswith("<-")):
                self.draft.kept_functions.add(definition)
        readers = (own for own in self.nodes if isinstance(own, Call) and own.name in _READING_CODE)
        for node in (*self._statements, *(own for reader in readers for own in reader.operands)):
            if isinstance(node, Symbol):
                self.draft.kept_functions |= {own.definition for own in self.facts(node).closures}
        self.draft.kept_functions |= self.earlier.kept_functions
        return self.draft.kept_functions

    @cached_property
    def unprinted(self) -> set[Node]:
        """Calls of which only a number is taken, so that the text of their arguments is never printed."""
        takers = (
            own
            for own in self.nodes
            if isinstance(own, Call) and own.name in ("$", "coef", "residuals", "resid")
        )
        return {own.operands[0] for own in takers if own.operands and self.facts(own).is_number}

    @cached_property
    def _uses(self) -> dict[str, list[Node]]:
        uses: dict[str, list[Node]] = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, Symbol):
                uses[node.name].append(node)
        return uses

    def leaks(self, code: Node) -> bool:
        """Whether code binds a variable that is read anywhere else."""
        inside = set(parts(code))
        return any(
            not inside.issuperset(self._uses[name]) for name, call in assigned_in(code) if call.name != "<<-"
        )

    def only_counts(self, loop: Call) -> bool:
        """Whether the variable of a `for` is read only as a subscript, so that it may count from zero."""
        name, body = text_of(loop.operands[0]), loop.operands[2]
        loops = [call for own, call in self.bindings if own == name]
        inside = {own for call in loops if call.name == "for" for own in parts(call.operands[2])}
        reads = {own for own in parts(body) if isinstance(own, Symbol) and own.name == name}
        is_hidden = any(name in dict(own.parameters) for own in parts(body) if isinstance(own, Lambda))
        is_rebound = any(own == name for own, _ in assigned_in(body))
        is_known = self.earlier.is_done and not reads & self.earlier.read_whole
        return is_known and not is_hidden and not is_rebound and inside.issuperset(self._uses[name])

    def facts(self, node: Node | None) -> Facts:
        return UNSEEN if node is None else self.analysis.facts.get(node, UNSEEN)

    def name(self, r_name: str) -> str:
        """Python's name for one of the script's variables."""
        if r_name not in self.python_names:
            letters = unicodedata.normalize("NFKC", r_name)
            name = "".join(own if f"a{own}".isidentifier() else "_" for own in letters)
            name = re.sub(r"^_{2,}", "_", name if name.isidentifier() else f"_{name}")
            self.python_names[r_name] = self.new_name(name if name.strip("_") else "unnamed")
        return self.python_names[r_name]

    def helper_name(self, name: str) -> str:
        """For a variable that the script does not have."""
        if name not in self._helper_names:
            self._helper_names[name] = self.new_name(name)
        return self._helper_names[name]

    def new_name(self, name: str) -> str:
        while (
            keyword.iskeyword(name)
            or name in self._taken
            or name in _ALWAYS_TAKEN | self.earlier.globals_used
        ):
            name += "_"
        self._taken.add(name)
        return name

    def use(self, name: str) -> str:
        """One of Python's built-ins, `np`, `pd`, `copy`, `R` or `r`."""
        self.draft.globals_used.add(name)
        if name in ("R", "r", "copy"):
            self.imports["copy" if name == "copy" else "rformula"].add(name)
        return name

    def imported(self, name: str) -> str:
        """R keeps functions apart from variables and Python does not, so a hidden one goes by its module."""
        if name in self._taken:
            return f"rformula.{name}"
        self.imports["rformula"].add(name)
        return name

    def respelt(self) -> dict[str, str]:
        """R's names for the variables that R code would not find, or would print wrongly, without them."""
        respelt = {own: name for name, own in self.python_names.items() if own != name}
        lost = {own for own, name in respelt.items() if own != python_name(name) or own in self.variables}
        return {
            own: name
            for own, name in respelt.items()
            if name in self.shown or (name in self.quoted and own in lost)
        }
