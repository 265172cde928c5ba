"""The variables that R starts with, such as `pi` and `letters`."""

from __future__ import annotations

import math
import string
import sys

from rformula.base.limits import LARGEST_INTEGER
from rformula.values.from_python import as_r
from rformula.values.time_formats import MONTHS
from rformula.values.vectors import doubles, integers, logicals, texts

CONSTANTS = {
    "pi": doubles(math.pi),
    ".Machine": as_r(
        {
            "double.eps": sys.float_info.epsilon,
            "double.neg.eps": sys.float_info.epsilon / 2,
            "double.xmin": sys.float_info.min,
            "double.xmax": sys.float_info.max,
            "double.digits": integers(sys.float_info.mant_dig),
            "double.base": integers(sys.float_info.radix),
            "double.min.exp": integers(sys.float_info.min_exp - 1),
            "double.max.exp": integers(sys.float_info.max_exp),
            "integer.max": integers(LARGEST_INTEGER),
        }
    ),
    "p.adjust.methods": texts(("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")),
    "T": logicals(True),
    "F": logicals(False),
    "letters": texts(string.ascii_lowercase),
    "LETTERS": texts(string.ascii_uppercase),
    "month.name": texts(MONTHS),
    "month.abb": texts(month[:3] for month in MONTHS),
}
