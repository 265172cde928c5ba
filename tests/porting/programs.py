"""Small random R programs on a data file, and random data files for them."""

import random
import re

PREAMBLE = """d <- read.csv("data.csv"); e <- d
a <- 2; b <- nrow(d); u <- c(1.5, 4, 2); v <- d$y; w <- c(p = 1, q = 2, r = 3); m <- matrix(1:6, 3)
s <- d$g; l <- list(one = 1, many = u)
"""
PART = re.compile(r"<(\w+)>")
GRAMMAR = {
    "number": [
        "l$one", "which.max(d$y)", "(<number> / nrow(d))", "sum(<text> == 'a')", "length(<text>)",
        "f(a)[1]", "d$y[nrow(d)]", "(if (nrow(<frame>) > 2) 1 else 2.5)", "ncol(<frame>)",
        "as.matrix(d[, 2:3])[2, 1]", "a", "b", "2", "0.5", "3L", "-1", "(<number> <op> <number>)",
        "<summary>(<vector>)", "<summary>(<vector>, na.rm = TRUE)", "length(<vector>)", "nrow(<frame>)",
        "<vector>[<count>]", "sum(<test>)", "w[2]", 'w[["q"]]', "m[2, 1]", "abs(<number>)", "e[2, 'n']",
        "sqrt(<number>)", "log(<number>)", "(<number>^2)", "50000",
    ],
    "count": ["1", "2", "3", "(1 + 1)"],
    "op": ["+", "-", "*", "/"],
    "summary": ["mean", "sum", "max", "min", "sd", "median"],
    "text": [
        "s", "d$g", "'a'", "c('a', 'b')", "<frame>$g", "<text>[-1]", "<text>[<count>]",
        "<text>[which(<rows>)]", "paste(<text>, <count>)", "ifelse(<test>, 'a', 'b')", "factor(<text>)",
        "unique(<text>)", "toupper(<text>)",
    ],
    "vector": [
        "l$many", "(d$y / d$n)", "c(<vector>, <vector>)", "(-<vector>)", "<frame>[, 3]", "<frame>[['y']]",
        "which(<test>)", "sapply(d$n, function(k) k * <number>)", "tail(<vector>, 2)", "diff(<vector>)",
        "(<test> * 2)", "floor(<vector>)", "with(d, n - y)", "as.matrix(d[, 2:3])[, 'y']",
        "(1:nrow(<frame>))", "u", "v", "w", "d$n", "e$y", "<frame>$n", "(1:3)", "c(<number>, <number>)",
        "(<vector> <op> <number>)", "(<vector> <op> <vector>)", "(<vector> / 4)", "(<vector>^2)",
        "<vector>[-1]", "<vector>[1:2]", "d$y[<rows>]", "ifelse(<test>, 1, 0)", "cumsum(<vector>)",
        "rev(<vector>)", "m[, 2]", "f(<vector>)", "rep(<number>, 2)", "numeric(3)", "sqrt(abs(<vector>))",
        "(<vector> %% 2)", "seq_len(length(<vector>))", "log(<vector>)", "(<vector>^0.5)", "round(<vector>)",
        "(<vector> %/% <vector>)", "(2:nrow(d))",
    ],
    "test": ["(<vector> <than> <number>)", "is.na(<vector>)", "(!<test>)", "<rows>"],
    "rows": [
        "(d$y <than> 5)", "(d$g == 'a')", "(d$g != 'b')", "(<rows> & <rows>)", "(<rows> | <rows>)",
        "(!is.na(d$n))", "(d$g %in% 'a')",
    ],
    "than": ["<", ">=", "==", "!="],
    "frame": [
        "d", "e", "d[<rows>, ]", "d[which(<rows>), ]", "d[-1, ]", "head(e, 2)", "d[order(d$y), ]",
        "na.omit(d)",
    ],
    "statement": [
        "s <- <text>", "print(<text>)", "l$many <- <vector>", "l$many[1] <- <number>", "u <- l$many",
        "e <- data.frame(g = d$g, n = d$n * 2, y = 1)", "e <- transform(d, y = y + n)",
        "d[2, 'y'] <- <number>", "for (k in <text>) print(k)", "print(<text> == 'a')", "m <- m * <number>",
        "print(m[, 1] * <vector>)", "for (i in 2:nrow(d)) { if (is.na(d$y[i])) next; <statement> }",
        "a <- <number>", "b <- <number>", "u <- <vector>", "v <- <vector>", "u <- v", "v <- u",
        "e <- <frame>", "u[<count>] <- <number>", "v[<count>] <- <number>", "w[2] <- <number>",
        "m[1, 2] <- <number>", "d$y <- d$y <op> d$n", "d$y[which(<rows>)] <- 1", "d$z <- <rows>",
        "print(<number>)", "print(<vector>)", "print(<vector>)", "print(<test>)", "print(<frame>)",
        "if (isTRUE(<number> <than> <number>)) { <statement> } else { <statement> }",
        "if (any(is.na(d$y))) { <statement>; <statement> }", "for (i in 1:2) { <statement>; <statement> }",
        "for (i in seq_along(u)) u[i] <- u[i] + <number>", "for (i in 1:length(v)) print(v[i])",
        "for (x in <vector>) a <- a + x", "cat(<number>, <vector>, '\\n')",
    ],
}  # fmt: skip


def expanded(text: str, chance: random.Random, depth: int = 0) -> str:
    def choice(part: re.Match[str]) -> str:
        choices = GRAMMAR[part[1]]
        flat = [own for own in choices if not PART.search(own)]
        return expanded(chance.choice(flat if flat and depth > 2 else choices), chance, depth + 1)

    return PART.sub(choice, text)


def program(chance: random.Random) -> str:
    function = chance.choice(["x * 2", "{ x[1] <- 0; x }", "x", "x[!is.na(x)]", "x - length(x)"])
    statements = "\n".join(expanded("<statement>", chance) for _ in range(6))
    return f"{PREAMBLE}f <- function(x) {function}\n{statements}\na; b; u; v; w; m; d; e; s; l\n"


def data_file(
    chance: random.Random, gaps: float = 0, step: float = 1, least: int = 1, rows: int | None = None
) -> str:
    """The numbers are multiples of `step`, from `least` of them up. The first two rows have no gaps."""
    lines = ["g,n,y"]
    for place in range(rows or chance.randint(3, 7)):
        count, quarters = chance.randint(least, least + 4), chance.randint(least, 6) * 7
        cells = [chance.choice(["a", "b", "cd"]), f"{count * step:g}", f"{quarters / 4:g}"]
        lines.append(",".join("NA" if place > 1 and chance.random() < gaps else cell for cell in cells))
    return "\n".join(lines) + "\n"
