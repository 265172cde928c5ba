"""Reading fields one by one, by their separators or by their widths."""

from __future__ import annotations

from itertools import accumulate, cycle, islice, starmap

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.cells import counted
from rformula.scripts.calling import r_function
from rformula.scripts.commands.text.reading import missing_words
from rformula.scripts.connections import data_text, reader, split_lines, text_connection
from rformula.scripts.fields import Dialect, converted, records
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, r_list, texts


@command
def scan(
    file: Value = None,
    what: Vector | None = None,
    nmax: int = -1,
    n: int = -1,
    sep: str = "",
    quote: str | None = "'\"",
    dec: str = ".",
    skip: int = 0,
    nlines: int = 0,
    na_strings: Vector | None = None,
    flush: bool = False,
    fill: bool = False,
    strip_white: bool = False,
    quiet: bool = False,
    blank_lines_skip: bool = True,
    multi_line: bool = True,
    *,
    comment_char: str = "",
    fileEncoding: str = "",
    encoding: str = "",
    text: Vector | None = None,
) -> Value:
    given = (file or texts([""])) if text is None else text_connection(text)
    source = reader(given, fileEncoding or encoding)
    list(islice(source, skip))
    what = doubles([]) if what is None else what
    is_list = what.kind == "list"
    models = list(what.data) if is_list else [what]
    count, cells = len(models), []
    dialect = Dialect(sep, quote or "", comment_char, strip_white, blank_lines_skip)
    if sep == "\n":  # no field can hold a NUL, so with that as the separator each line is one field
        dialect = dialect._replace(sep="\0", quote="")
    most = nmax * count if nmax > 0 else n
    start, content = source.tell(), data_text(source, nlines if nlines > 0 else None)
    for fields, end in records(content, dialect):
        cells += fields[:count] if flush else fields
        if fill:
            cells += [""] * (-len(cells) % count)
        if len(cells) % count and not multi_line:
            line = content.count("\n", 0, end - 1) + 1
            raise RFormulaError(f"line {line} did not have {count} elements")
        if 0 < most <= len(cells):
            del cells[most:]
            source.seek(start + end)  # an open connection goes on from the next line
            break
    if len(cells) % count:
        warn("number of items read is not a multiple of the number of columns")
    cells += [""] * (-len(cells) % count)
    absent = missing_words(na_strings)
    columns = [
        None if model is None else converted(cells[place::count], absent, dec, model.kind)
        for place, model in enumerate(models)
    ]
    if not quiet:
        current_session().tell(f"Read {counted(len(cells) // count, 'record' if is_list else 'item')}\n")
    return r_list(columns, what.names) if is_list else columns[0]


@command("count.fields")
def count_fields(
    file: Value,
    sep: str = "",
    quote: str = "\"'",
    skip: int = 0,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
) -> Vector | None:
    """A line that ends inside a quotation counts as NA."""
    dialect, counts = Dialect(sep, quote, comment_char, skip_blank=blank_lines_skip), []
    for fields, _ in records("".join(islice(reader(file), skip, None)), dialect):
        counts += [NA] * "".join(fields).count("\n") + [len(fields) * (fields != [""])]
    return integers(counts) or None


def _spans(widths: Vector) -> list[tuple[int, int]]:
    """A negative width is that of a stretch to leave out."""
    sizes = widths.data.astype(int).tolist()
    return [(end - size, end) for size, end in zip(sizes, accumulate(map(abs, sizes))) if size >= 0]


@command("read.fwf")
def read_fwf(
    scope: Environment, file: Value, widths: Vector, *, skip: int = 0, n: int = -1, dots: Promises
) -> Value:
    """A list of widths is for rows that take several lines."""
    if any(dot.name in (None, "header", "sep") for dot in dots):
        raise Unsupported("read.fwf() does not support 'header' or 'sep'")
    layouts = cycle(map(_spans, widths.data if widths.kind == "list" else [widths]))
    depth = len(widths) if widths.kind == "list" else 1
    lines = split_lines(reader(file).read())[skip : skip + n * depth if n > 0 else None]
    parts = [
        "\t".join(line[start:end] or "NA" for start, end in spans) for line, spans in zip(lines, layouts)
    ]
    rows = texts("\t".join(parts[start : start + depth]) for start in range(0, len(parts), depth))
    given = {"text": rows, "sep": texts(["\t"]), "quote": texts([""]), "header": logicals(False)}
    return r_function("read.table").apply([*starmap(Supplied.of, given.items()), *dots], scope)
