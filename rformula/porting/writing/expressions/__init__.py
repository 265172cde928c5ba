"""The Python for each kind of call. Importing a module registers its idioms with the translator."""

from rformula.porting.writing.expressions import (
    arithmetic,
    calls,
    constructors,
    functions,
    indexing,
    logic,
    ranges,
)
