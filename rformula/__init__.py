"""R's modelling language for Python: the same formulas, the same numbers and the same printed text."""

from rformula.base.start_up import without_collection as _without_collection

with _without_collection():
    from rformula.api import *
    from rformula.base.keywords import as_public as _as_public
    from rformula.porting.entry import port
    from rformula.scripts.entry import r, run
    from rformula.scripts.namespace import R, nullable

__all__ = [name for name, value in list(globals().items()) if name[0] != "_" and callable(value)]
globals().update({name: _as_public(globals()[name]) for name in __all__})
