"""Repeated measurements, from one row for each subject to one for each measurement and back."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported, missing_argument, warn
from rformula.evaluation.builtins.indexing import positions
from rformula.scripts.commands.data.merging import joined, key_of
from rformula.scripts.fields import converted
from rformula.scripts.records import field, record
from rformula.scripts.registry import command
from rformula.values.coercion import as_texts
from rformula.values.collation import collation_key
from rformula.values.vectors import Frame, Vector, doubles, integers, matrix, r_list, texts


def _chosen(data: Frame, columns: Vector) -> list[str]:
    places = positions(columns, len(data), data.names).tolist()
    if -1 in places:
        raise RFormulaError("undefined columns selected")
    return [data.names[place] for place in places]


def _columns(data: Frame, names: Sequence[str]) -> list[Vector]:
    return [data.data[data.names.index(name)] for name in _chosen(data, texts(names))]


def _guessed(names: list[str], sep: str) -> Vector:
    """Names such as `x.1` and `x.2`, grouped by their stems."""
    pattern = re.escape(sep) or "(?<=[A-Za-z])(?=[0-9])"
    parts = [re.split(pattern, name, maxsplit=not sep) for name in names]
    if any(len(pair) != 2 for pair in parts):
        raise RFormulaError("failed to guess time-varying variables from their names")
    stems, endings = (list(dict.fromkeys(side)) for side in zip(*parts))
    groups = [texts(name for name, (own, _) in zip(names, parts) if own == stem) for stem in stems]
    times = converted(endings, ())
    times = doubles(times.data) if times.kind in ("integer", "double") else texts(endings)
    return r_list(groups, stems).with_attributes({"v.names": texts(stems), "times": times})


def _groups(data: Frame, varying: Vector, v_names: Vector | None, times: Vector | None, sep: str) -> Vector:
    """For each column of the long form, the columns of the wide form that go into it."""
    if varying.kind == "list":
        return r_list((texts(_chosen(data, each)) for each in varying.data), varying.names)
    if varying.dim:
        rows = [texts(_chosen(data, Vector(varying.kind, row))) for row in varying.array]
        return r_list(rows, [str(place + 1) for place in range(len(rows))])
    names = _chosen(data, varying)
    if v_names is None:
        return _guessed(names, sep)
    stems, count = v_names.data.tolist(), len(v_names)
    if len(names) % count:
        raise RFormulaError("length of 'v.names' does not evenly divide length of 'varying'")
    # R sorts the groups, and then takes them in the order of `v.names` all the same.
    order = sorted(stems, key=collation_key)
    groups = r_list((texts(names[stems.index(stem) :: count]) for stem in order), order)
    numbers = integers(np.arange(len(names) // count) + 1)
    return groups.with_attributes({"v.names": v_names, "times": times or numbers})


def _long(
    data: Frame,
    groups: Vector,
    v_names: Vector | None,
    times: Vector | None,
    timevar: str,
    idvar: Vector,
    ids: Vector | None,
) -> Frame:
    v_names = v_names or groups.attributes.get("v.names")
    stems = v_names or texts(group.data[0] for group in groups.data)
    times = groups.attributes.get("times") or times or integers(np.arange(len(groups.data[0])) + 1)
    if len(stems) != len(groups) or any(len(group) != len(times) for group in groups.data):
        raise RFormulaError("'lengths(varying)' must all match 'length(times)'")
    moments, rows = np.divmod(np.arange(len(times) * data.row_count), max(data.row_count, 1))
    moved = {name for group in groups.data for name in group.data}
    columns = {
        name: column.take_rows(rows) for name, column in zip(data.names, data.data) if name not in moved
    }
    columns[timevar] = times.take(moments).with_attributes({"names": None})
    for stem, group in zip(stems.data, groups.data):
        columns[stem] = joined(*_columns(data, group.data.tolist()))
    if len(idvar) == 1:
        columns.setdefault(idvar.data[0], ids.take(rows) if ids else integers(rows + 1))
    labels = [as_texts(columns[name]) for name in (*idvar.data, timevar)]
    frame = Frame(columns, columns.values(), pd.Index([".".join(map(str, row)) for row in zip(*labels)]))
    way = record(varying=groups, v_names=v_names, idvar=idvar, timevar=timevar)
    return frame.with_attributes({"reshapeLong": way})


def _wide(
    data: Frame, v_names: Vector | None, timevar: str, idvar: Vector, sep: str, varying: Vector | None
) -> Frame:
    (moments,), keys = _columns(data, [timevar]), idvar.data.tolist()
    others = [name for name in data.names if name not in (*keys, timevar)]
    stems = others if v_names is None else _chosen(data, v_names)
    subjects = pd.factorize(key_of(_columns(data, keys)).data, use_na_sentinel=False)[0]
    codes = pd.factorize(moments.data)[0]
    if (codes < 0).any():
        raise Unsupported(f"reshape() does not support missing values in '{timevar}'")
    times = moments.take(np.unique(codes, return_index=True)[1])
    first = data.take_rows(np.unique(subjects, return_index=True)[1])
    columns = {name: column for name, column in zip(first.names, first.data) if name not in (*stems, timevar)}
    names = np.array([[f"{stem}{sep}{time}" for time in as_texts(times)] for stem in stems], object)
    if varying is not None:
        given = np.array([each.data for each in varying.data]) if varying.kind == "list" else varying.array
        if given.size != names.size:
            raise RFormulaError("'varying' must name a column for each variable at each time")
        names = given.reshape(names.shape, order="F")
    for code, time in enumerate(as_texts(times)):
        rows, sources = np.flatnonzero(codes == code), np.full(first.row_count, -1)
        present, earliest = np.unique(subjects[rows], return_index=True)
        if len(present) < len(rows):
            warn(f"multiple rows match for {timevar}={time}: first taken")
        sources[present] = rows[earliest]
        columns |= {name: column.take(sources) for name, column in zip(names[:, code], _columns(data, stems))}
    way = record(
        v_names=v_names, timevar=timevar, idvar=idvar, times=times, varying=matrix(names, kind="character")
    )
    return first.like(columns, columns.values()).with_attributes({"reshapeWide": way, "reshapeLong": None})


@command
def reshape(
    data: Frame,
    varying: Vector | None = None,
    v_names: Vector | None = None,
    timevar: str | None = None,
    idvar: Vector | None = None,
    ids: Vector | None = None,
    times: Vector | None = None,
    drop: Vector | None = None,
    *,
    direction: str | None = None,
    new_row_names: Vector | None = None,
    sep: str = ".",
) -> Vector:
    way_back = data.attributes.get("reshapeWide") or data.attributes.get("reshapeLong")
    if direction is None and way_back is None:
        raise missing_argument("direction")
    undoing = "long" if "reshapeWide" in data.attributes else "wide"
    direction = choose(direction or undoing, ("wide", "long"), "direction")
    if way_back is not None and direction == undoing and not (varying or timevar or idvar):
        varying, v_names, idvar = (field(way_back, name) for name in ("varying", "v.names", "idvar"))
        timevar = field(way_back, "timevar").data[0]
        times = field(way_back, "times") if undoing == "long" else None
        firsts = varying.array[:, 0] if varying.dim else [each.data[0] for each in varying.data]
        v_names = v_names or texts(firsts)
    timevar, idvar, whole = timevar or "time", idvar or texts(["id"]), data
    if drop is not None:
        dropped = set(_chosen(data, drop))
        kept = [name for name in data.names if name not in dropped]
        data = data.like(kept, _columns(data, kept))
    if direction == "wide":
        frame = _wide(data, v_names, timevar, idvar, sep, varying)
    elif varying is None:
        raise RFormulaError("no 'reshapeWide' attribute, must specify 'varying'")
    else:
        frame = _long(data, _groups(whole, varying, v_names, times, sep), v_names, times, timevar, idvar, ids)
    if new_row_names is not None:
        if len(new_row_names) < frame.row_count:
            raise RFormulaError("missing values in 'row.names' are not allowed")
        frame = frame.like(frame.names, frame.data, pd.Index(as_texts(new_row_names)[: frame.row_count]))
    if not frame.index.is_unique:
        raise RFormulaError("duplicate 'row.names' are not allowed", hint="'idvar' must tell the rows apart.")
    return frame
