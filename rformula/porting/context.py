"""What is known of the whole script while it is translated: names, imports, and what may change."""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.porting.code import Code
from rformula.porting.tracing import Seen, Trace, assigned_in, describe, read_in
from rformula.syntax.tree import Call, Constant, Lambda, Node, walk

_RESERVED = {"np", "pd", "rf", "R", "r", "R_NAMES", "l", "I", "O"}
_RESERVED |= {"print", "range", "len", "int", "float", "abs", "list", "dict"}
_READERS = re.compile(r"read[.A-Z].*|load|scan|source|list\.files|Sys\..*")
_WHOLE_MODULES = {"np": "import numpy as np", "pd": "import pandas as pd", "rf": "import rformula as rf"}


class Context:
    def __init__(self, statements: Sequence[Node], trace: Trace, given: Collection[str]) -> None:
        self.trace, self.given = trace, set(given)
        nodes = [node for statement in statements for node in walk(statement)]
        bodies = [*statements, *(node.body for node in nodes if isinstance(node, Lambda))]
        bindings = [binding for body in bodies for binding in assigned_in(body)]
        parameters = {str(own.name) for node in nodes if isinstance(node, Lambda) for own in node.parameters}
        self.variables = {name for name, _ in bindings} | parameters | self.given
        self.functions = {name for name, call in bindings if self._binds_function(call)}
        self.functions |= {
            name for name in parameters for node in nodes if isinstance(node, Call) and node.name == name
        }
        self.edited = {name for name, call in bindings if isinstance(call.operands[0], Call)}
        self.mentioned = {name for statement in statements for name in read_in(statement)}
        self._from_data = self._spread_from_data(nodes, bindings, parameters)
        self.definitions: dict[str, Lambda] = {}  # the functions that became Python's
        self.defined = set(given)  # the variables that have a value by now
        self.counters: set[str] = set()  # the variables that hold Python's integers
        self.binding_counts = Counter(name for name, _ in bindings)
        self.kept_functions: set[str] = set()  # those that stay R's
        self.attached: set[str] = set()
        self.needed_imports: set[str] = set()
        self.columns: tuple[Code, Collection[str]] | None = None  # inside `with`
        self.python_names: dict[str, str] = {}
        self.shown: set[str] = set()  # variables whose names R's text or R code may hold
        self._imports: dict[str, set[str]] = defaultdict(set)
        for name in sorted(self.variables, key=lambda name: (not name.isidentifier(), name)):
            self.name(name)

    def _binds_function(self, call: Call) -> bool:
        return isinstance(call.operands[1], Lambda) or self.seen(call.operands[1]).shape == "function"

    def _spread_from_data(
        self, nodes: list[Node], bindings: list[tuple[str, Call]], parameters: set[str]
    ) -> set[str]:
        found = self.given | {
            node.name for node in nodes if isinstance(node, Call) and _READERS.fullmatch(node.name or "")
        }
        self.reads_data = bool(found)
        if not found:
            return set()
        # Anything that the script does not bind may be a column, by way of `attach` or `load`.
        if self.mentioned & {"attach", "load", "source"}:
            found |= self.mentioned - self.variables - {node.name for node in nodes if isinstance(node, Call)}
        found |= parameters
        reads = [(name, read_in(call)) for name, call in bindings]
        while more := {name for name, read in reads if name not in found and read & found}:
            found |= more
        return {name for name in found if name}

    def seen(self, node: Node) -> Seen:
        if isinstance(node, Constant):
            return describe(value_of(node, Environment()), visible=True)
        return self.trace.seen.get(node, Seen())

    def may_be_missing(self, node: Node) -> bool:
        """What comes from a file may hold NA tomorrow, whatever it holds today."""
        if isinstance(node, Call) and node.name in (
            "is.na",
            "%in%",
            "length",
            "nrow",
            "ncol",
            "complete.cases",
        ):
            return False
        from_data = (self.columns is not None and self.reads_data) or read_in(node) & self._from_data
        return self.seen(node).has_na or bool(from_data)

    def name(self, r_name: str) -> str:
        if r_name not in self.python_names:
            name = re.sub(r"\W", "_", unicodedata.normalize("NFKC", r_name))
            name = name if name.isidentifier() else f"_{name}" if f"_{name}".isidentifier() else "variable"
            while keyword.iskeyword(name) or name in _RESERVED or name in self.python_names.values():
                name += "_"
            self.python_names[r_name] = r_name if r_name in self.given else name
        return self.python_names[r_name]

    def module(self, alias: str) -> str:
        self._imports[alias]
        return alias

    def imported(self, name: str, module: str = "rformula") -> str:
        """R keeps functions apart from variables and Python does not, so a hidden function goes by its module."""
        if module == "rformula" and name not in _RESERVED and name in self.python_names.values():
            return f"{self.module('rf')}.{name}"
        self._imports[module].add(name)
        return name

    def import_lines(self, body: str) -> list[str]:
        """Only what the finished code uses: a translation that was given up may have asked for more."""
        used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
        lines = [line for alias, line in _WHOLE_MODULES.items() if alias in self._imports and alias in used]
        for module, names in sorted(self._imports.items()):
            in_order = sorted(
                names & used,
                key=lambda name: (not name.isupper() or len(name) < 2, name[0].islower(), name.lower()),
            )
            if len(line := f"from {module} import {', '.join(in_order)}") > 88:
                lines += [f"from {module} import (", *(f"    {name}," for name in in_order), ")"]
            elif in_order:
                lines.append(line)
        return lines

    @contextmanager
    def among(self, frame: Code, columns: Collection[str]) -> Iterator[None]:
        outer, self.columns = self.columns, (frame, columns)
        try:
            yield
        finally:
            self.columns = outer
