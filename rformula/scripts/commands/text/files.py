"""Files and folders."""

from __future__ import annotations

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from glob import escape, glob
from itertools import compress, cycle, islice, starmap
from pathlib import Path

from rformula.base.errors import RFormulaError, warn
from rformula.evaluation.builtins.patterns import grepl
from rformula.evaluation.builtins.strings import changed_texts, paste
from rformula.evaluation.functions import Dots
from rformula.scripts.connections import reader
from rformula.scripts.registry import command
from rformula.scripts.session import Session, current_session
from rformula.values.coercion import as_texts, as_words
from rformula.values.collation import collation_key
from rformula.values.vectors import Vector, logicals, texts


def _names(files: Dots) -> list[str]:
    if not all(isinstance(dot.value, Vector) and dot.value.kind == "character" for dot in files):
        raise RFormulaError("invalid 'file' argument")
    return [name or "" for dot in files for name in dot.value.data]


@command("file.exists")
def file_exists(files: Dots) -> Vector:
    return logicals([bool(name) and os.path.exists(current_session().path(name)) for name in _names(files)])


@command("dir.exists")
def dir_exists(paths: Dots) -> Vector:
    return logicals([bool(name) and os.path.isdir(current_session().path(name)) for name in _names(paths)])


def _succeeds(verb: str, name: str, action: Callable[[Path], object]) -> bool:
    try:
        action(current_session().path(name, writing=True))
    except OSError as error:
        warn(f"cannot {verb} '{name}', reason '{error.strerror}'")
        return False
    return True


@command("file.remove")
def file_remove(files: Dots) -> Vector:
    return logicals([_succeeds("remove file", name, Path.unlink) for name in _names(files)])


@command("file.create")
def file_create(files: Dots) -> Vector:
    empty = partial(Path.write_text, data="")
    return logicals([_succeeds("create file", name, empty) for name in _names(files)])


def _pairs(first: Vector, second: Vector) -> Iterator[tuple[str, str]]:
    count = max(len(first), len(second)) if len(first) and len(second) else 0
    return islice(zip(cycle(as_texts(first)), cycle(as_texts(second))), count)


def _target(source: str, destination: str) -> str:
    """A folder stands for the file of the same name in it."""
    is_folder = current_session().path(destination).is_dir()
    return f"{destination}/{os.path.basename(source)}" if is_folder else destination


def _copied(source: str, destination: str, mode: str) -> bool:
    session = current_session()
    try:
        content = session.path(source).read_bytes()
        with session.path(destination, writing=True).open(mode) as out:
            out.write(content)
    except OSError:
        return False
    return True


@command("file.append")
def file_append(file1: Vector, file2: Vector) -> Vector:
    return logicals([_copied(source, destination, "ab") for destination, source in _pairs(file1, file2)])


@command("file.copy")
def file_copy(from_: Vector, to: Vector, overwrite: bool = False) -> Vector:
    mode = "wb" if overwrite else "xb"
    return logicals([_copied(source, _target(source, place), mode) for source, place in _pairs(from_, to)])


@command("file.rename")
def file_rename(from_: Vector, to: Vector) -> Vector:
    def renamed(old: str, new: str) -> bool:
        target = current_session().path(new, writing=True)
        return _succeeds("rename file", old, lambda path: path.rename(target))

    return logicals([*starmap(renamed, _pairs(from_, to))])


@command("file.show", invisible=True)
def file_show(files: Dots) -> None:
    for name in _names(files):
        current_session().write(reader(texts([name])).read() + "\n")


@command("dir.create", invisible=True)
def dir_create(path: str, showWarnings: bool = True, recursive: bool = False) -> bool:
    if current_session().path(path).exists():
        if showWarnings:
            warn(f"'{path}' already exists")
        return False
    return _succeeds("create dir", path, lambda folder: folder.mkdir(parents=recursive))


def _removed(name: str, recursive: bool) -> bool:
    """Like R, this refuses the working folder, its parent and the home folder."""
    path = current_session().path(name, writing=True)
    is_protected = os.path.basename(name.rstrip("/")) in ("", ".", "..") or path == Path.home()
    try:
        if path.is_symlink() or not path.is_dir():
            path.unlink()
        elif recursive and not is_protected:
            shutil.rmtree(path)
        else:
            return False
    except OSError:
        return False
    return True


@command(invisible=True)
def unlink(x: Vector, recursive: bool = False) -> int:
    """The status is 1 if anything that matches is left. Only `*` and `?` are wildcards."""
    patterns = (escape(name).replace("[*]", "*").replace("[?]", "?") for name in filter(None, x.data))
    folder = current_session().folder
    names = [name for pattern in patterns for name in glob(os.path.expanduser(pattern), root_dir=folder)]
    failures = [name for name in names if not _removed(name, recursive)]
    return int(bool(failures))


def _files_in(path: str, all_files: bool, recursive: bool) -> list[str]:
    if not (folder := current_session().path(path)).is_dir():
        return []
    names = glob("**" if recursive else "*", root_dir=folder, recursive=True, include_hidden=all_files)
    if recursive:
        return [name for name in names if not (folder / name).is_dir()]
    return [*names, ".", ".."] if all_files else names


@command("list.files", "dir")
def list_files(
    path: Vector | None = None,
    pattern: str | None = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
) -> Vector:
    names = [
        f"{folder}/{name}" if full_names else name
        for folder in (["."] if path is None else as_words(path))
        for name in _files_in(folder, all_files, recursive)
    ]
    if pattern is not None:
        # R takes a leading *, as in "*.csv", to repeat nothing.
        found = grepl(texts([pattern.lstrip("*")]), texts(map(os.path.basename, names)), ignore_case)
        names = list(compress(names, found.data))
    return texts(sorted(names, key=collation_key))


@command
def getwd() -> str:
    return str(current_session().folder)


@command(invisible=True)
def setwd(dir: str) -> str:
    session, before = current_session(), getwd()
    if not dir or not os.path.isdir(folder := session.path(dir)):
        raise RFormulaError("cannot change working directory", hint=f"There is no folder '{dir}'.")
    session.folder = folder.resolve()
    return before


def _temporary_folder(session: Session) -> str:
    return session.on_close.enter_context(tempfile.TemporaryDirectory(prefix="Rtmp"))


@command
def tempdir() -> str:
    return current_session().part(_temporary_folder)


@command("tempfile")
def temporary_name(pattern: str = "file", tmpdir: str | None = None, fileext: str = "") -> str:
    return f"{tmpdir or tempdir()}/{pattern}{secrets.token_hex(6)}{fileext}"


@command("file.path")
def file_path(parts: Dots, fsep: str = "/") -> Vector:
    return paste(parts, fsep) if all(part.value for part in parts) else texts([])


@command("path.expand")
def path_expand(path: Vector) -> Vector:
    return changed_texts(path, os.path.expanduser)


@command
def normalizePath(path: Vector, winslash: str = "\\", mustWork: Vector | None = None) -> Vector:
    def full(name: str) -> str:
        if (found := current_session().path(name)).exists():
            return str(found.resolve())
        problem = f'path[1]="{name}": No such file or directory'
        if mustWork is not None and mustWork.data[0] == 1:
            raise RFormulaError(problem)
        if mustWork is None or mustWork.missing()[0]:
            warn(problem)
        return name

    return texts(changed_texts(path, full).data)


@command
def basename(path: Vector) -> Vector:
    return texts(changed_texts(path, lambda name: os.path.basename(name.rstrip("/"))).data)


@command
def dirname(path: Vector) -> Vector:
    def parent(name: str) -> str:
        return name and (os.path.dirname(os.path.expanduser(name).rstrip("/") or "/") or ".")

    return texts(changed_texts(path, parent).data)
