"""R Markdown and Quarto as a script, line for line, with the prose as comments between `# %%` cells."""

from __future__ import annotations

import re
from itertools import accumulate

CODE_CELL, PROSE_CELL = "# %%", "# %% [markdown]"
_FENCE = re.compile(r"(?P<indent>[\s>]*)(?P<ticks>`{3,})\s*(?P<header>[^`]*?|\{.*\})\s*")
_R_CHUNK = re.compile(r"\{\s*[rR]([ ,].*)?\}")
_NOT_RUN = re.compile(
    r"""\beval\s*=\s*F(ALSE)?\b|#\|\s*eval:\s*(false|no)\b|\bengine\s*=\s*(?!["'][rR]["'])""", re.IGNORECASE
)
_KNITR_SETTINGS = re.compile(r"\s*((knitr::)?opts_\w+\$set\(|(library|require)\([\"']?(knitr|rmarkdown)\b)")


def as_script(document: str) -> tuple[str, dict[int, str]]:
    """The script, and the marks of its cells by where they start. No other comment may pass for one."""
    lines, marked = document.split("\n"), []
    script: list[str] = []
    while (start := len(script)) < len(lines):
        fence = _FENCE.fullmatch(lines[start])
        if fence is None:
            script.append(f"# {lines[start]}")
            continue
        closings = (i for i in range(start + 1, len(lines)) if _closes(lines[i], fence))
        stop = next(closings, len(lines))
        body = [line.removeprefix(fence["indent"]) for line in lines[start + 1 : stop]]
        options = "\n".join([fence["header"], *(line for line in body if line.startswith("#|"))])
        if _R_CHUNK.fullmatch(fence["header"]) and not _NOT_RUN.search(options):
            script += [CODE_CELL, *_without_settings(body), PROSE_CELL]
            marked += [start, stop]
        else:
            script += [f"# {line}" for line in lines[start : stop + 1]]
    offsets = [0, *accumulate(len(line) + 1 for line in script)]
    return "\n".join(script), {offsets[i]: script[i] for i in marked}


def _closes(line: str, opening: re.Match[str]) -> bool:
    fence = _FENCE.fullmatch(line)
    return fence is not None and not fence["header"] and len(fence["ticks"]) >= len(opening["ticks"])


def _without_settings(chunk: list[str]) -> list[str]:
    """knitr's own settings become comments, however many lines they take."""
    lines, depth = [], 0
    for line in chunk:
        is_setting = depth > 0 or _KNITR_SETTINGS.match(line)
        depth += line.count("(") - line.count(")") if is_setting else 0
        lines.append(f"# {line}" if is_setting else line)
    return lines


def tidy_cells(lines: list[str]) -> list[str]:
    """Open the first cell, drop the empty ones, and set the cells a line apart."""
    cells: list[list[str]] = [[PROSE_CELL]]
    for line in lines:
        if line.strip() in (CODE_CELL, PROSE_CELL):
            cells.append([line.strip()])
        else:
            cells[-1].append(line)
    tidied = []
    for mark, *body in cells:
        filled = [i for i, line in enumerate(body) if line not in ("", "#")]
        if filled:
            tidied += [mark, *body[filled[0] : filled[-1] + 1], ""]
    return tidied[:-1]
