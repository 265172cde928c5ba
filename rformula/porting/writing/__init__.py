"""Step 4: the script as Python.

`module` writes the whole file, `statements` a statement and `translator` an expression. It takes an idiom
from `expressions` where the facts allow one, then `R.name(...)`, and then `r("...")`.
"""

from rformula.porting.writing import expressions
