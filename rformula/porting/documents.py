"""R Markdown and Quarto as a script, line for line, with the prose as comments between `# %%` cells."""

from __future__ import annotations

import re

CODE_CELL, PROSE_CELL = "# %%", "# %% [markdown]"
_FENCE = re.compile(r"\s*(`{3,})\s*(.*?)\s*")
_R_CHUNK = re.compile(r"\{[rR]([ ,].*)?\}")
_NOT_RUN = re.compile(r"eval\s*=\s*F(ALSE)?\b|#\|\s*eval:\s*false")
_KNITR_SETTINGS = re.compile(r"\s*(knitr::opts_\w+\$set\(.*\)|library\(knitr\))\s*")


def as_script(document: str) -> str:
    lines, script = document.split("\n"), []
    position = 0
    while position < len(lines):
        fence = _FENCE.fullmatch(lines[position])
        stop = position + 1
        if fence:
            closings = (
                i
                for i in range(stop, len(lines))
                if (own := _FENCE.fullmatch(lines[i])) and not own[2] and len(own[1]) >= len(fence[1])
            )
            stop = next(closings, len(lines) - 1) + 1
        block = lines[position:stop]
        options = "\n".join([block[0], *(line for line in block if line.startswith("#|"))])
        if fence and _R_CHUNK.fullmatch(fence[2]) and not _NOT_RUN.search(options):
            script += [
                CODE_CELL,
                *(f"# {line}" if _KNITR_SETTINGS.fullmatch(line) else line for line in block[1:-1]),
                PROSE_CELL,
            ]
        else:
            # A line of prose must not pass for the mark of a cell.
            script += [
                f"# {line}".replace("# %%", "# \\%%", 1) if line.startswith("%%") else f"# {line}"
                for line in block
            ]
        position = stop
    return "\n".join(script)


def tidy_cells(lines: list[str]) -> list[str]:
    """Open the first cell, drop the empty ones, and set the cells a line apart."""
    cells: list[list[str]] = [[PROSE_CELL]]
    for line in lines:
        if line in (CODE_CELL, PROSE_CELL):
            cells.append([line])
        else:
            cells[-1].append(line)
    tidied = []
    for mark, *body in cells:
        filled = [i for i, line in enumerate(body) if line not in ("", "#")]
        if filled:
            tidied += [mark, *body[filled[0] : filled[-1] + 1], ""]
    return tidied[:-1]
