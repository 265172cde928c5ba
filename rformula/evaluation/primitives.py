"""Which of our functions are primitives in R. They have no arguments, body or environment to show."""

from __future__ import annotations

from rformula.base.names import python_name

OPERATORS = frozenset(("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">", "<=", ">=", "&", "|", "!"))
_MATHS = """abs acos acosh asin asinh atan atanh ceiling cos cosh cummax cummin cumprod cumsum digamma exp
    expm1 floor gamma lgamma log log10 log1p log2 round sign signif sin sinh sqrt tan tanh trigamma trunc"""
# A method for the group serves each of its members.
GROUPS = {
    **dict.fromkeys(OPERATORS, "Ops"),
    **dict.fromkeys(_MATHS.split(), "Math"),
    **dict.fromkeys(("all", "any", "max", "min", "prod", "range", "sum"), "Summary"),
}
_SPECIAL = """$ $<- && :: ::: <- <<- = UseMethod [ [<- [[ [[<- break call expression for function if log
    missing next on.exit quote rep repeat return round signif substitute switch while { || ~"""
_BUILTIN = """%*% ( ...elt ...length ...names : anyNA as.call as.character as.double as.environment as.integer
    as.logical as.numeric attr attr<- attributes attributes<- baseenv c class class<- cospi crossprod dim
    dim<- dimnames dimnames<- emptyenv environment<- globalenv interactive invisible is.array is.atomic
    is.call is.character is.complex is.double is.environment is.expression is.finite is.function is.infinite
    is.integer is.language is.list is.logical is.matrix is.na is.name is.nan is.null is.numeric is.object
    is.recursive is.symbol length length<- levels<- list names names<- nargs nzchar oldClass oldClass<-
    proc.time seq.int seq_along seq_len sinpi storage.mode<- tanpi tcrossprod unclass xtfrm"""
_TYPES = {
    **dict.fromkeys(map(python_name, (*GROUPS, *_BUILTIN.split())), "builtin"),
    **dict.fromkeys(map(python_name, _SPECIAL.split()), "special"),
}


def primitive_type(function: object) -> str | None:
    """R's `typeof`, for a primitive."""
    return _TYPES.get(python_name(getattr(function, "name", "")))
