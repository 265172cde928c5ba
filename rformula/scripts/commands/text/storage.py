"""R's own file format, for plain data. The `rdata` library reads and writes the bytes."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.extras import optional_module
from rformula.base.numbers import NA
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import Dot, Promises
from rformula.scripts.commands.data.attributes import attributes_of, structure
from rformula.scripts.commands.language.classes import class_of
from rformula.scripts.commands.language.environments import place_of
from rformula.scripts.commands.language.variables import names_given
from rformula.scripts.connections import file_name, opening, read_bytes
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.labels import is_automatic
from rformula.values.vectors import Frame, Kind, Value, Vector, integers, r_list, texts

_KINDS: dict[str, Kind] = {
    "LGL": "logical",
    "INT": "integer",
    "REAL": "double",
    "STR": "character",
    "VEC": "list",
}
_LATIN1_FLAG = 4
_NOT_A_WORKSPACE = "bad restore file magic number (file may be corrupted) -- no data loaded"
_PLAIN_DATA = "Only vectors, factors, dates, matrices, lists and data frames can be saved and loaded."


def _rdata(part: str) -> Any:
    return optional_module(f"rdata.{part}", "R's own file format", "rdata")


def _text(stored: Any) -> str | None:
    if stored.value is None:
        return None
    return stored.value.decode("latin-1" if stored.info.gp & _LATIN1_FLAG else "utf-8", "replace")


def _pairs(stored: Any) -> Iterator[tuple[str, Value]]:
    while stored is not None and stored.info.type.name == "LIST":
        name = str(_text((stored.tag.referenced_object or stored.tag).value))
        item, stored = stored.value
        if name != ".internal.selfref":  # data.table's pointer to itself
            yield name, _from_stored(item)


def _from_stored(stored: Any) -> Value:
    stored = stored.referenced_object or stored
    if (code := stored.info.type.name) in ("NIL", "NILVALUE"):
        return None
    if (kind := _KINDS.get(code)) is None:
        raise Unsupported(f"cannot load an object of R's internal type {code}SXP", hint=_PLAIN_DATA)
    if kind == "list":
        bare = r_list(map(_from_stored, stored.value))
    elif kind == "character":
        bare = texts(map(_text, stored.value))
    else:
        bare = Vector(kind, np.ma.filled(stored.value.astype(float), NA))
    return structure(bare, [Dot(name, value, None) for name, value in _pairs(stored.attributes)])


def _stored_pairs(items: Mapping[str, Value]) -> Any:
    build = _rdata("conversion.to_r")
    names = (build.build_r_object(build.RObjectType.SYM, value=_stored_text(name)) for name in items)
    return build.build_r_list(list(zip(names, map(_to_stored, items.values())))) if items else None


def _stored_text(text: str | None) -> Any:
    return _rdata("conversion.to_r").build_r_char(text, encoding="utf-8")


def _to_stored(x: Value) -> Any:
    build = _rdata("conversion.to_r")
    if x is None:
        return build.build_r_object(build.RObjectType.NILVALUE)
    if not isinstance(x, Vector):
        raise Unsupported(f"cannot save an object of class '{class_of(x)[0]}'", hint=_PLAIN_DATA)
    content: Any = x.data
    if x.kind in ("list", "character"):
        content = list(map(_to_stored if x.kind == "list" else _stored_text, x.data))
    elif x.kind != "double":
        whole = np.nan_to_num(x.data).astype(bool if x.kind == "logical" else np.int32)
        content = np.ma.array(whole, mask=x.missing())
    attributes = attributes_of(x)
    if isinstance(x, Frame) and is_automatic(x.index):
        attributes["row.names"] = integers([NA, -x.row_count])
    code = next(build.RObjectType[code] for code, kind in _KINDS.items() if kind == x.kind)
    return build.build_r_object(
        code, value=content, is_object=bool(x.classes), attributes=_stored_pairs(attributes)
    )


def _read(file: Value, is_workspace: bool) -> Any:
    content, parser = read_bytes(file_name(file)), _rdata("parser")
    problem = _NOT_A_WORKSPACE if is_workspace else "unknown input format"
    if not content.startswith(b"RD" if is_workspace else (b"X\n", b"A\n", b"B\n")):
        hint = "load() reads what save() wrote, and readRDS() what saveRDS() wrote."
        raise RFormulaError(problem, hint=hint)
    try:
        with warnings.catch_warnings(action="ignore"):
            return parser.parse_data(content, extension=".rda" if is_workspace else ".rds").object
    except NotImplementedError as error:
        raise Unsupported(f"cannot load this file: {error}", hint=_PLAIN_DATA) from None
    except Exception as error:  # the library raises many kinds for a damaged file
        raise RFormulaError(problem, hint=f"{error}.") from None


def _write(stored: Any, file: Value, file_type: str, compress: Value) -> None:
    method = True if compress is None else compress.data[0]
    if not isinstance(method, str):
        method = "gzip" if method else None
    content = _rdata("conversion").convert_python_to_r_data(None)
    content.object = stored
    with opening(name := file_name(file)):
        _rdata("unparser").unparse_file(
            current_session().path(name, writing=True),
            content,
            file_type=file_type,
            compression=method,
        )


@command
def readRDS(file: Value) -> Value:
    return _from_stored(_read(file, is_workspace=False))


@command(invisible=True)
def saveRDS(object: Value, file: Value, *, compress: Vector | None = None) -> None:
    _write(_to_stored(object), file, "rds", compress)


@command(invisible=True)
def load(scope: Environment, file: Value, envir: Value = None, verbose: bool = False) -> Vector:
    loaded = dict(_pairs(_read(file, is_workspace=True)))
    place_of(envir, scope).variables.update(loaded)
    if verbose:
        current_session().write("Loading objects:\n" + "".join(f"  {name}\n" for name in loaded))
    return texts(loaded)


@command(invisible=True)
def save(
    scope: Environment,
    objects: Promises,
    file: Value,
    list_: Vector | None = None,
    envir: Value = None,
    compress: Vector | None = None,
) -> None:
    values = {name: place_of(envir, scope).find(name) for name in names_given(objects, list_)}
    if absent := [name for name, value in values.items() if value is ABSENT]:
        raise RFormulaError(f"object ‘{absent[0]}’ not found")
    _write(_stored_pairs(values) or _to_stored(None), file, "rda", compress)


@command("save.image", invisible=True)
def save_image(file: Value = None, *, compress: Vector | None = None) -> None:
    workspace = current_session().workspace
    save(workspace, [], file or texts([".RData"]), texts(workspace.variables), compress=compress)
