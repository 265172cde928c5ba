"""The verbs of data frames on columns of every class, run as a script. Forms are as in `expressions`."""

from random import Random

from differential.spelling import Code
from differential.topics.expressions import Writer

COLUMNS = """{@num;@int;@lgl;@chr;@fac;@date;@time}
    as.difftime(y * 1.5, units = "{mins;days}")
    @date + as.difftime(y / 2, units = "{days;weeks}")
    {I(y / 7);scale(y);tapply(y, g, mean)[g];strptime(paste0("2020-01-", y), "%Y-%m-%d")}"""
VERBS = """{rbind(d, d);d[order(-d$y), ];merge(d, d[1:2], by = "y");na.omit(d);split(d, d$g)}
    {str(d);str(d, width = 60);str(d[0, ]);write.csv(d)}
    aggregate(y ~ g, d, {mean;range;summary})
    {sapply;lapply}(split(d, d$g), function(part) list(n = nrow(part), v = part$v[1]))
    tapply(d$y, list(d$g, d$y > 2), {summary;table;range})"""


def verb(rng: Random) -> list[Code]:
    writer = Writer(rng)
    y = ", ".join(str(rng.randint(1, 9)) for _ in range(writer.length))
    writer.variables |= {"y": f"c({y})", "g": f'rep_len(c("u", "w"), {writer.length})'}
    column, shown = writer.filled(COLUMNS, 0), writer.filled(VERBS, 0)
    return writer.script("d <- data.frame(y, g)", f"d$v <- {column}", shown)


MAKERS = [verb]
