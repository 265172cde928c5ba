"""Whether two whole values are the same, exactly or nearly."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from rformula.base.errors import Unsupported
from rformula.base.notation import format_number
from rformula.base.numbers import is_true_nan
from rformula.design.formulas import Formula, Language
from rformula.evaluation.builtins.operands import bare
from rformula.scripts.closures import Closure
from rformula.scripts.commands.data.attributes import attributes_of
from rformula.scripts.commands.language.classes import class_of, mode
from rformula.scripts.commands.language.mapping import items_of
from rformula.scripts.registry import command
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Node
from rformula.values.code import tree_of
from rformula.values.coercion import as_texts
from rformula.values.results import field, field_names, has_fields
from rformula.values.times import zone_of
from rformula.values.vectors import Factor, Value, Vector, doubles, r_list, size_of, texts

_TOLERANCE, _SECONDS_TOLERANCE = 1.5e-8, 1e-3


def _comparable(x: Value) -> Value:
    """Language as its text, and a result as the fields that we have."""
    if isinstance(x, Language | Node):
        return deparse(x.tree if isinstance(x, Language) else x)
    if not has_fields(x):
        return x
    names = [name for name in field_names(x) if name in x.r_fields]
    return r_list([field(x, name) for name in names], names).with_attributes({"class": x.r_class})


@command
def identical(x: Value, y: Value) -> bool:
    if isinstance(x, Closure) and isinstance(y, Closure):
        return x.scope is y.scope and deparse(x.definition) == deparse(y.definition)
    x, y = _comparable(x), _comparable(y)
    if x is y or not (isinstance(x, Vector) and isinstance(y, Vector)):
        return bool(x == y)
    left, right = attributes_of(x), attributes_of(y)
    if (x.kind, len(x), left.keys()) != (y.kind, len(y), right.keys()):
        return False
    if not all(identical(left[name], right[name]) for name in left):
        return False
    if x.kind == "list":
        return all(map(identical, x.data, y.data))
    if x.kind == "double" and (is_true_nan(x.data) != is_true_nan(y.data)).any():
        return False
    return np.array_equal(x.data, y.data, equal_nan=x.kind != "character")


def _data_class(x: Value) -> str:
    return class_of(x)[0].replace("integer", "numeric")


def _is_list_like(x: Vector) -> bool:
    return x.kind == "list" or set(attributes_of(x)) <= {"names", "class"}


def _mismatches(count: int, noun: str) -> list[str]:
    return [f"{count} {noun} mismatch{'es' * (count > 1)}"] if count else []


@dataclass(frozen=True)
class _Comparison:
    """Each method lists, in R's words, the ways in which `current` differs from `target`."""

    tolerance: float | None
    scale: float | None
    check_attributes: bool
    check_names: bool
    check_class: bool
    check_tzone: bool
    counts_equal: bool

    def of(self, target: Value, current: Value) -> list[str]:
        if isinstance(target, Formula) and isinstance(current, Formula):
            return _between_formulas(target, current)
        if isinstance(target, Language | Closure) and type(target) is type(current):
            is_same = deparse(tree_of(target)) == deparse(tree_of(current))
            return [] if is_same else ["target, current do not match when deparsed"]
        target, current = _comparable(target), _comparable(current)
        if isinstance(target, Factor):
            return self._factors(target, current)
        if "POSIXt" in getattr(target, "classes", ()):
            return self._stamps(target, current)
        if not isinstance(target, Vector) or not isinstance(current, Vector | None):
            if target == current or (callable(target) and callable(current)):
                return []
            if target is not None or not isinstance(current, Vector):
                raise Unsupported("all.equal cannot describe the differences of such objects")
            return [f"target is NULL, current is {_data_class(current)}"]
        return self._vectors(target, current)

    def _vectors(self, target: Vector, current: Vector | None) -> list[str]:
        """Where the contents can be compared, a difference in length is told along with them."""
        found = self._attributes(target, current) if self.check_attributes else []
        if target.kind == "list":
            if current is None or not _is_list_like(current):
                return [*found, "current is not list-like"]
            return [text for text in found if "Lengths" not in text] + self._items(target, bare(current))
        differ = self.check_class and _data_class(target) != _data_class(current)
        if current is None or differ or mode(target) != mode(current):
            return [*found, f"target is {_data_class(target)}, current is {_data_class(current)}"]
        found = [text for text in found if not text.startswith(("Lengths", "Names: Lengths"))]
        return found + self._elements(target, current)

    def _factors(self, target: Factor, current: Value) -> list[str]:
        if not isinstance(current, Factor):
            return ["'current' is not a factor"]
        found = self._attributes(target, current) if self.check_attributes else []
        if len(target) == len(current) and (count := np.count_nonzero(target.missing() != current.missing())):
            return [*found, f"{count} NA mismatches" if count > 1 else "1, NA mismatch"]
        return found + self._elements(target, current)

    def _stamps(self, target: Vector, current: Value) -> list[str]:
        """They differ by so many seconds, however far from 1970 they lie."""
        if "POSIXt" not in getattr(current, "classes", ()):
            return ["'current' is not a POSIXt"]
        zones = zone_of(target), zone_of(current)
        found = []
        if self.check_attributes and self.check_tzone and zones[0] != zones[1]:
            found.append("'tzone' attributes are inconsistent ('{}' and '{}')".format(*zones))
        tolerance = _SECONDS_TOLERANCE if self.tolerance is None else self.tolerance
        seconds = (doubles(each.data, each.names) for each in (target, current))
        return found + replace(self, tolerance=tolerance, scale=1).of(*seconds)

    def _attributes(self, target: Vector, current: Vector | None) -> list[str]:
        found = []
        if mode(target) != mode(current):
            found.append(f"Modes: {mode(target)}, {mode(current)}")
        if len(target) != size_of(current):
            found.append(f"Lengths: {len(target)}, {size_of(current)}")
        left, right = attributes_of(target), attributes_of(current)
        both_have_some = bool(left and right)
        names = left.pop("names", None), right.pop("names", None)
        if self.check_names and None not in names:
            found += [f"Names: {text}" for text in self.of(*names)]
        elif self.check_names and names != (None, None):
            sides = ("current", "target") if names[0] is None else ("target", "current")
            found.append("names for {} but not for {}".format(*sides))
        if left or right:
            # Where only one of the two has any attributes at all, R sees NULL in the other.
            listed = [_in_order(own) if own or both_have_some else None for own in (left, right)]
            found += [f"Attributes: < {text} >" for text in self.of(*listed)]
        return found

    def _items(self, target: Vector, current: Vector) -> list[str]:
        count = min(len(target), len(current))
        found = [f"Length mismatch: comparison on first {count} components"] * (len(target) != len(current))
        for position, pair in enumerate(zip(target.data, items_of(current))):
            name = target.names and current.names and target.names[position]
            label = f"“{name}”" if name and name == (current.names or ())[position] else position + 1
            found += [f"Component {label}: {text}" for text in self.of(*pair)]
        return found

    def _elements(self, target: Vector, current: Vector) -> list[str]:
        count, is_text = min(len(target), len(current)), not target.holds_numbers
        found = []
        if len(target) != len(current):
            sizes = f"({len(target)}, {len(current)}) differ"
            if mode(target) == "numeric" and not is_text:
                return [f"Numeric: lengths {sizes}"]
            how = f"string compare on first {count}" if is_text else f"comparison on first {count} components"
            found.append(f"Lengths {sizes} ({how})")
        absent, other = target.missing()[:count], current.missing()[:count]
        if (absent != other).any():
            return [*found, f"'is.NA' value mismatch: {other.sum()} in current {absent.sum()} in target"]
        left, right = ((as_texts(x) if is_text else x.data)[:count][~absent] for x in (target, current))
        differs = left != right
        if is_text or target.kind == "logical":
            return found + _mismatches(int(differs.sum()), "string" if is_text else "element")
        counted = np.isfinite(left) | differs if self.counts_equal else differs
        return self._distance(left[counted], right[counted]) if differs.any() else []

    def _distance(self, target: np.ndarray, current: np.ndarray) -> list[str]:
        tolerance = _TOLERANCE if self.tolerance is None else self.tolerance
        gap, size, kind = np.abs(target - current).mean(), np.abs(target).mean(), "absolute"
        if self.scale is not None:
            gap, kind = gap / self.scale, "absolute" if self.scale == 1 else "scaled"
        elif np.isfinite(size) and size > tolerance:
            gap, kind = gap / size, "relative"
        return [] if gap <= tolerance else [f"Mean {kind} difference: {format_number(gap)}"]


def _in_order(attributes: dict[str, Value]) -> Vector:
    names = sorted(attributes)
    return r_list(map(attributes.get, names), names or None)


def _between_formulas(target: Formula, current: Formula) -> list[str]:
    if (target.left is None) != (current.left is None):
        sides = "TRUE, FALSE" if current.left is None else "FALSE, TRUE"
        return [f"target, current differ in having response: {sides}"]
    return [] if deparse(target.tree) == deparse(current.tree) else ["formulas differ in contents"]


@command
def all_equal(
    target: Value,
    current: Value,
    tolerance: float | None = None,
    *,
    scale: float | None = None,
    check_attributes: bool = True,
    check_names: bool = True,
    check_class: bool = True,
    check_tzone: bool = True,
    countEQ: bool = False,
) -> Value:
    comparison = _Comparison(
        tolerance, scale, check_attributes, check_names, check_class, check_tzone, countEQ
    )
    return texts(comparison.of(target, current)) or True
