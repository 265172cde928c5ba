"""The stem-and-leaf display."""

from __future__ import annotations

from rformula.numerics.stems import Stems

_STEM_ROOM = 12  # of the width, which the leaves may not use


def stem_lines(stems: Stems, width: int) -> list[str]:
    power, span, lines, _ = stems
    side = "right" if power >= 0 else "left"
    point = "at" if power == -1 else f"{abs(power + 1)} digit(s) to the {side} of"
    lowest, highest = lines[0] * span, lines[-1] * span
    digits = max(len(str(-lowest)) if lowest < 0 else 0, len(str(highest)) - 1 if highest > 0 else 0)
    rows = []
    for line, leaves in zip(lines, stems.leaves):
        stem = f"-{(-line - 1) * span // 10}" if line < 0 else str(line * span // 10)
        shown = "".join(map(str, leaves[: max(width - _STEM_ROOM, 0)]))
        excess = f"+{len(leaves) - width}" if len(leaves) > width else ""
        rows.append(f"  {stem:>{digits}} | {shown}{excess}")
    return ["", f"  The decimal point is {point} the |", "", *rows, ""]
