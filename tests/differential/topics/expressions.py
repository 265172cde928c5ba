"""Nested R expressions on awkward values, run as a script.

Each sort of value has literals and forms, one to a line. In them `@sort` is a hole for a value of that sort,
and `{a;b;}` a choice of a, b or nothing. Now and then a hole gets a value of the wrong sort, as by accident.
"""

import re
from random import Random

from differential.spelling import Code

ACCIDENTS = 0.03
# The elements of the variables, from the usual to the awkward.
ELEMENTS = {
    "num": (
        "1 2 3 4 5 10 0 -1 -3 2.5 0.5 1.25 -0.75 3.14159 100 12.34 0.1 7",
        "NA NA NA NaN Inf -Inf 1e5 1e-8 123456.789 1e15 -1e300 1e-300 2147483648 0.00012",
    ),
    "int": ("1L 2L 3L 4L 5L 0L -2L 7L 12L", "NA NA 100000L 2147483647L -50000L"),
    "lgl": ("TRUE FALSE", "NA"),
    "chr": (
        '"a" "b" "c" "B" "ab" "apple" "Banana" "x_1" "a.b" "10" "2" "3.5"',
        'NA NA "" "NA" "é" "TRUE" "\\x20a\\x20b" "a,b" "1e3" "東京"',
    ),
    "date": (
        '"2020-01-31" "2020-02-29" "2021-12-25" "1999-07-04" "2020-03-01"',
        'NA "1969-12-31" "1900-01-01"',
    ),
    "time": ('"2020-01-31\\x2010:20:30" "2020-02-29\\x2023:59:59" "2021-07-01\\x2000:00:00"', "NA"),
}
EMPTY = {"num": "numeric()", "int": "integer()", "lgl": "logical()", "chr": "character()"}
LITERALS = {
    "num": "{0;1;2;3;-1;0.5;2.5;10;1e6;NA_real_;Inf;pi}",
    "int": "{1L;2L;5L;1:3;1:4;6:1;0:2;1:12}",
    "lgl": "{TRUE;FALSE;NA;c(TRUE, FALSE)}",
    "chr": '{"a";"b";"ab";"";"a b";NA_character_;letters[1:3];month.name[1:4]}',
    "any": "{NULL;NA}",
}
# Arguments that are written out in full.
SETTINGS = {
    "n": "{1;1;2;2;2;3;3;4;5;2L;0;-1;2.5}",
    "flag": "{TRUE;FALSE}",
    "na": "{;;, na.rm = TRUE}",
    "name": '{"a";"b";"c";"z"}',
    "pos": '{1;1;2;2;3;7;0;-1;"a";"b";"z";NA}',
    "index": """{1;2;3;9;0;-1;-2;1:2;2:3;3:1;c(1, 1);-(1:2);c(-1, 2);c(1, NA);NA;TRUE;c(TRUE, FALSE);1.9;NULL}
        {"a";"b";"z";c("a", "b");c("b", "z")}
        {1;2;1:2;-1}
        {@lgl;which(@lgl);order(@num);pmin(@int, 20L)}""",
    "side": "{;;1;2;1:2;-1;2:1;@index}",
    "column": '{"a";"b";"c";1;2;c("a", "b");-1;2:3;"z"}',
    "pattern": r"""{"a";"^a";"b$";".";"\\.";"[0-9]+";"[a-z]";"a|b"}
        {"(a)(.)";"\\s+";"[[:upper:]]";"";"p*";","}""",
    "summary": "{sum;mean;max;min;length;median;sd;range}",
    "mapper": "{class;length;is.na;rev;sqrt;as.character;function(e) e * 2;function(e) e[1];mean;sum;unique}",
}
FORMS = {
    "num": """
        (@num {+;-;*;/;^;%%;%/%} {@num;@int;@lgl})
        (@int {+;-;*;/;^} @num)
        (-@num)
        {abs;sqrt;exp;log;log2;log10;log1p;floor;ceiling;trunc;sign;cos;tanh;gamma;factorial}(@num)
        {round;signif}({@num;@int}{;, @n})
        log(@num, {2;10;base = 3})
        choose(@n, @int)
        {cumsum;cumprod;cummax;cummin;diff;range}(@num)
        diff(@num, {lag;differences} = @n)
        {sum;prod;min;max;range;mean;median;var;sd;IQR;mad}({@num;@num;@int;@lgl}@na)
        {sum;min;max;pmin;pmax}(@num, {@num;@int}@na)
        mean(@num, trim = {0.1;0.25}@na)
        weighted.mean(@num, @num@na)
        quantile(@num{;, 0.9;, c(0.025, 0.975);, 1 / 3}@na{;;, type = 6;, names = FALSE})
        as.numeric({@chr;@fac;@lgl;@date;@mat})
        ifelse(@lgl, @num, {@num;@int;NA})
        seq({0;1;-1;10;2.5}, {1;5;10;0}{;, by = 0.5;, by = 2;, -3;, length.out = @n})
        seq(@n, {by = 0.1;by = 2L}, length.out = @n)
        rank({@num;@chr}{;, ties.method = "min";, ties.method = "first";, na.last = "keep"})
        {row;col}{Sums;Means}({@mat;@mat;@df}@na)
        apply(@mat, {1;2}, @summary)
        tapply(@num, {@fac;@chr}, @summary)
        ave(@num, @fac{;, FUN = cumsum;, FUN = max})
        {sapply(@num, function(e) e + 1);vapply(@num, function(e) e + 1, numeric(1))}
        mapply(function(a, b) a * b, @num, @int)
        Reduce({`+`;max}, @num{;, accumulate = TRUE})
        do.call({sum;c;max}, @lst)
        unlist(@lst{;;, use.names = FALSE})
        {@mat;@df}[@side, {1;2;"a"}]
        @mat[{@pos, ;@index;@mat > 2}]
        diag(@mat)
        with(@df, {a;a * 2;sum(a)})
        @df${a;a;b;z}
        @lst{$a;$b;$z;[[@pos]]}""",
    "int": """
        (@int {+;-;*;%%;%/%} {@int;@lgl})
        (@n:@n)
        as.integer({@num;@chr;@fac;@lgl})
        {length;NROW;NCOL;seq_along}(@any)
        {dim;nrow;ncol}({@mat;@df})
        seq_len(@n)
        seq(1L, 9L, {2L;by = 3})
        {which;sum;cumsum}(@lgl)
        {which.max;which.min}(@num)
        {abs;cumsum;diff;sum;range;cummax}(@int)
        order(@vector{;;, decreasing = TRUE;, na.last = FALSE;, na.last = NA})
        order(@fac, -@num)
        match(@vector, @vector{;;, nomatch = 0})
        nchar({@chr;@chr;@num})
        nlevels(@fac)
        as.POSIXlt({@date;@time})${year;mon;mday;wday;hour}
        anyDuplicated(@vector)
        lengths(@lst)
        tabulate({@fac;c(1, 3, 3)})
        findInterval(@num, c(0, 2, 5){;, rightmost.closed = TRUE})
        grep(@pattern, @chr)
        table({@fac;@chr;@int;@lgl}{;;, useNA = "ifany"})""",
    "lgl": """
        (@num {==;!=;<;>;<=;>=} {@num;@int})
        (@chr {==;!=;<;>=} {@chr;@chr;@num})
        (@fac {==;!=;>} {@name;@fac})
        (@date {==;<;>=} {@date;"2020-02-01"})
        (@lgl {&;|} {@lgl;@lgl;@num})
        (any(@lgl) {&&;||} @lgl)
        (!@lgl)
        xor(@lgl, @lgl)
        {any;all}(@lgl@na)
        {is.na;is.na;anyNA;is.null;is.numeric;is.character;is.vector;is.factor;is.list;isTRUE}(@any)
        {is.finite;is.nan;is.infinite}(@num)
        as.logical({@num;@chr;@fac})
        (@vector %in% @vector)
        duplicated({@vector;@vector;@df}{;;, fromLast = TRUE})
        grepl(@pattern, {@chr;@chr;@fac}{;;, fixed = TRUE;, ignore.case = TRUE;, perl = TRUE})
        {startsWith;endsWith}(@chr, @name)
        nzchar(@chr)
        identical(@any, @any)
        setequal(@vector, @vector)
        isTRUE(all.equal(@num, @num))
        complete.cases({@df;@mat})
        (if (@lgl) TRUE else NA)""",
    "chr": """
        {paste;paste0}({@chr;@vector}, @vector{;;, collapse = "+"})
        paste({@any;@chr}{, collapse = ", ";, @chr, sep = "_"})
        as.character(@vector)
        {toupper;tolower;trimws;make.names;make.unique}(@chr)
        {substr;substring}(@chr, @n, @n)
        {sub;gsub}(@pattern, {"";"-";"<\\\\1>";"X"}, @chr{;;;, fixed = TRUE;, perl = TRUE})
        grep(@pattern, @chr, value = TRUE)
        unlist(strsplit(@chr, @pattern))
        (function(e) regmatches(e, regexpr(@pattern, e)))(@chr)
        format({@num;@vector}{;;, width = 8})
        format(@num, {nsmall = 2;digits = 3;big.mark = ",";scientific = TRUE})
        formatC(@num, {format = "f", digits = 2;width = 8;format = "e", digits = 1})
        sprintf({"%.2f";"%8.3f";"%e";"%g";"%s";"%+.1f%%"}, @num)
        sprintf({"%d";"%03d";"%5s"}, @int)
        sprintf({"%s: %s";"%-6s|%4s"}, @chr, @vector)
        toString(@vector)
        {names;class;class;typeof;mode}(@any)
        {rownames;colnames}({@mat;@df})
        levels(@fac)
        ifelse(@lgl, @chr, {@chr;@num;@fac})
        format({@date;@time}, {"%d/%m/%Y";"%b %y";"%j";"%A";"%H:%M"})
        {weekdays;months;quarters}(@date)
        sapply({@lst;@df}, class)""",
    "fac": """
        {factor;factor;as.factor;ordered}(@vector)
        factor(@chr, levels = {c("b", "a");c("a", "b", "c");@chr}{;;, ordered = TRUE})
        factor(@int, {;levels = 1:2, }labels = c("lo", "hi"))
        cut(@num, {2;3;c(0, 2, 5);c(-Inf, 0, Inf);@num}{;;, right = FALSE;, include.lowest = TRUE})
        cut(@num, c(0, 2, 10), labels = {FALSE;c("lo", "hi")})
        cut(@date, {"month";"year"})
        {droplevels;addNA}(@fac)
        relevel(@fac, {@name;2})
        reorder(@fac, @num{;, median})
        interaction(@fac, {@fac;@lgl}{;, drop = TRUE})
        gl({2;3}, {1;2}{;, 7})
        @df$c""",
    "date": """
        (@date {+;-} {@int;@n})
        (@date - @date)
        {min;max;range;mean;median}(@date@na)
        diff(@date)
        base::as.Date({@int;"2020/3/5";"5.3.2020"}{;, format = "%d.%m.%Y"})
        seq(as.Date("2020-01-31"), by = {7;"day";"2 weeks";"month";"year"}, length.out = @n)
        difftime(@date, @date{;, units = "weeks"})
        base::as.Date(@time)""",
    "time": """
        (@time {+;-} {@int;3600;as.difftime(2, units = "hours")})
        (@time - @time)
        {min;range;mean;diff}(@time)
        {trunc;round}(@time, {"days";"hours"})
        as.POSIXct({@date;"2020-03-05 7:05";"5/3/20"})
        strptime({"5/3/2020 14:05";format(@date, "%d/%m/%Y 1:00")}, "%d/%m/%Y %H:%M")""",
    "mat": """
        matrix({@num;@int;@vector}, {@n;ncol = @n;@n, @n}{;;, byrow = TRUE})
        {cbind;rbind}({@num;@mat;a = @num}, {@num;@int;@mat;b = @vector})
        (@mat {+;-;*;/;>;==} {@mat;@num;@n})
        (@mat %*% {@mat;@num;t(@mat)})
        {t;t;crossprod;sqrt;round;is.na;unique;head;tail;unname;scale;prop.table}(@mat)
        {t;as.matrix}({@num;@df})
        outer(@num, @int{;, "+";, ">"})
        diag({@n;@num})
        @mat[@side, @side{;, drop = FALSE}]
        apply(@mat, {1;2;c(1, 2)}, @mapper)
        sweep(@mat, 2, @num)
        ifelse(@mat > 1, @num, 0)
        sapply({@int;@chr}, function(e) c(e, e))
        table(@fac, {@fac;@lgl})""",
    "lst": """
        list({;a = }@any, {;b = }@any)
        as.list({@vector;@df})
        c(@lst, {@lst;@vector;z = @n})
        {lapply;sapply}({@lst;@df;@vector}, @mapper)
        Map({c;`+`}, @num, @int)
        Filter({is.numeric;length}, @lst)
        split({@vector;@num;@df}, {@fac;@lgl;1:2})
        strsplit(@chr, @pattern)
        @lst[@index]
        rev(@lst)""",
    "df": """
        data.frame(a = @num, {b = ;}@vector{;;, stringsAsFactors = TRUE})
        as.data.frame({@mat;@lst;table(@fac)})
        @df[{@index;@df$a > 1;order(@df$a)}, {;;@column}]
        @df[{;, }@column]
        {head;tail}(@df, @n)
        {unique;na.omit;rev;droplevels}(@df)
        rbind(@df, @df)
        cbind(@df, {z = @vector;@df})
        subset(@df, {a > 1;b == "a";!is.na(a)}{;, select = -b})
        transform(@df, z = {a * 2;@n})
        merge(@df, @df{;, by = "b";, by = "b", all = TRUE})
        aggregate(a ~ {b;c}, @df, {mean;sum;length})
        expand.grid(a = @n:2, b = @chr)""",
}
VECTORS = [*["num", "num", "int", "lgl", "chr", "chr", "fac"] * 2, "date", "time"]
ANY = [*VECTORS, *["mat", "lst", "df"] * 2]
# Forms that give the sort of vector that they are given.
KEEPING = """
    @same[@index]
    @same[[@pos]]
    c(@same, {@same;@same;@vector;z = @same})
    {sort;rev;unique;unname;as.vector}(@same)
    sort(@same, {decreasing = TRUE;na.last = TRUE})
    {head;tail}(@same, @n)
    rep(@same, {@n;each = @n;length.out = @n;times = c(2, 1, 2);each = 2, times = 2})
    {union;intersect;setdiff}(@same, @same)
    append(@same, @same{;, after = 1})
    replace(@same, @index, {@same;NA})
    setNames(@same, @chr)"""
REPLACEMENTS = {
    "vector": """{v[@index];v[@index];v[[@pos]];v[is.na(v)];v[]} <- {@same;@same;@vector;NA;0}
        {names(v);names(v)[2]} <- {@chr;NULL}
        length(v) <- @n""",
    "fac": "{levels(v);levels(v)[1]} <- @chr",
    "mat": """{v[@side, @side];v[@index];v[v > 2];diag(v)} <- {@num;@n;NA;@vector}
        {rownames;colnames}(v) <- {@chr;c("p", "q");NULL}
        dim(v) <- {NULL;c(3, 2);c(1, 4)}""",
    "lst": "{v$a;v$z;v[[@pos]];v[@index];v$a[2];v$z$y} <- @any",
    "df": """{v$a;v$z;v[["z"]];v[@column];v[, @column]} <- {@vector;@n;NULL}
        {v[@index, @column];v$a[@index];v$c[1];v[is.na(v)];v[@pos, ]} <- {@n;NA;@name;@vector}
        {names;rownames}(v) <- @chr""",
}
CHOICE, HOLE = re.compile(r"\{([^{}]*)\}"), re.compile(r"@([a-z]+)")


class Writer:
    """Writes the expressions of one case, and defines the variables that they use."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.variables: dict[str, str] = {}
        self.zone = rng.choice(["UTC", "UTC", "America/New_York"])
        self.length = rng.choice([2, 3, 3, 4, 6])  # most vectors of a case are equally long

    def vector(self, sort: str, length: int) -> str:
        if sort == "fac":
            levels = self.filled('{;;, levels = c("c", "a", "b");, ordered = TRUE}', 0)
            cells = self.rng.choices(['"a"', '"b"', '"c"', "NA"], [5, 4, 2, 1], k=length)
            return f"factor(c({', '.join(cells)}){levels})"
        usual, awkward = (part.split() for part in ELEMENTS[sort])
        share = self.rng.choice([0, 0, 0.2, 0.5])
        cells = [self.rng.choice(awkward if self.rng.random() < share else usual) for _ in range(length)]
        if self.rng.random() < 0.2:
            cells = [f"{name} = {cell}" for name, cell in zip("abcdefghijkl", cells)]
        written = f"c({', '.join(cells)})" if cells else EMPTY.get(sort, "character()")
        if sort == "time":
            return f'as.POSIXct({written}, tz = "{self.zone}")'
        return f"as.Date({written})" if sort == "date" else written

    def value(self, sort: str) -> str:
        rng = self.rng
        if sort == "mat":
            columns = rng.choice([2, 2, 3])
            names = f", dimnames = list({rng.choice(['NULL', 'letters[1:2]'])}, letters[1:{columns}])"
            cells = self.vector(rng.choice(["num", "int"]), 2 * columns)
            return f"matrix({cells}, 2{rng.choice(['', names])})"
        if sort == "df":
            a, b, c = (self.vector(each, self.length) for each in ("num", "chr", "fac"))
            return f"data.frame(a = {a}, b = {rng.choice([b, b, self.vector('int', self.length)])}, c = {c})"
        if sort == "lst":
            names = rng.choice([["a = ", "b = "], ["a = ", "bb = ", "c = "], ["", ""], ["a = ", ""], []])
            items = (name + self.vector(rng.choice(VECTORS[:-2]), rng.randint(1, 3)) for name in names)
            return f"list({', '.join(items)})"
        return self.vector(sort, self.length if rng.random() < 0.8 else rng.choice([0, 1, 2, 5, 12]))

    def variable(self, sort: str) -> str:
        name = f"{sort}{self.rng.randint(1, 2)}"
        if name not in self.variables:
            self.variables[name] = self.value(sort)
        return name

    def expression(self, sort: str, depth: int) -> str:
        rng = self.rng
        if sort in SETTINGS:
            return self.filled(SETTINGS[sort], depth)
        if rng.random() < ACCIDENTS:
            sort = "any"
        if depth <= 0 and sort in LITERALS and rng.random() < 0.2:
            return self.filled(LITERALS[sort], 0)
        sort = rng.choice({"any": ANY, "vector": VECTORS}.get(sort, [sort]))
        if depth <= 0:
            return self.variable(sort)
        return self.filled(KEEPING if sort in VECTORS and rng.random() < 0.25 else FORMS[sort], depth, sort)

    def filled(self, forms: str, depth: int, same: str = "") -> str:
        form = self.rng.choice(forms.strip().split("\n")).strip().replace("@same", f"@{same}")
        while CHOICE.search(form):
            form = CHOICE.sub(lambda found: self.rng.choice(found[1].split(";")), form)
        return HOLE.sub(lambda found: self.expression(found[1], depth - self.rng.choice([1, 1, 2])), form)

    def script(self, *statements: str) -> list[Code]:
        text = "\n".join([*(f"{name} <- {value}" for name, value in self.variables.items()), *statements])
        return [Code(text, f"run({text!r})")]


def expression(rng: Random) -> list[Code]:
    writer = Writer(rng)
    shown = rng.choice(["{}"] * 8 + ["str({})", "summary({})"])
    return writer.script(shown.format(writer.expression("any", rng.choice([1, 2, 2, 3]))))


def replacement(rng: Random) -> list[Code]:
    writer = Writer(rng)
    sort = rng.choice([*ANY, "mat", "lst", "df", "df"])
    forms = REPLACEMENTS["vector" if sort in VECTORS and (sort != "fac" or rng.random() < 0.7) else sort]
    return writer.script(f"v <- {writer.variable(sort)}", writer.filled(forms, rng.randint(1, 2), sort), "v")


MAKERS = [expression, expression, expression, expression, replacement]
