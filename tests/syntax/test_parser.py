"""What the parser adds to R's: spans, hints and limits."""

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from rformula.base.errors import RFormulaError, RFormulaWarning
from rformula.base.limits import MAX_LENGTH, MAX_NESTING
from rformula.syntax.deparser import deparse, deparse_lines
from rformula.syntax.parser import parse, parse_line, parse_program
from rformula.syntax.tree import Call, Constant, Lambda, Symbol, call, walk

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def refusal(text):
    with pytest.raises(RFormulaError) as raised:
        parse(text)
    return raised.value


def covered(span):
    return span.source[span.start : span.end]


def test_every_node_has_its_span():
    tree = parse(" y ~ log(x)[1] ")
    assert [covered(node.span) for node in walk(tree)] == [
        "y ~ log(x)[1]",
        "y",
        "log(x)[1]",
        "log(x)",
        "x",
        "1",
    ]
    assert [covered(node.function.span) for node in walk(tree) if isinstance(node, Call)] == ["~", "[", "log"]


def test_a_newline_ends_a_statement_only_in_a_script():
    text = "y ~ a\n  + b"
    assert deparse(parse(text)) == deparse(parse("y ~ a + b"))
    assert len(parse_program(text)) == 2


@pytest.mark.parametrize("text", ["", " # nothing", "a; b"])
def test_parse_wants_exactly_one_expression(text):
    assert refusal(text).span is not None


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("a > 1 and b", "and", "&"),
        ("a or b", "or", "|"),
        ("not a", "a", "!"),
        ("a in [1, 2]", "in", "%in%"),
        ("a %in% [1, 2]", "[", "c(1, 2)"),
        ("y ~ body mass", "mass", "`body mass`"),
        ("y ~ 2nd", "nd", "`2nd`"),
        ("y ~ _id", "id", "`_id`"),
        ("y x", "x", "~"),
        ("y ~ I(a // 2)", "/", "%/%"),
        ("y ~ I(a % 2)", "%", "%%"),
        ("y ~ x[:3]", ":", "x[1:3]"),
        ("1 < x < 2", "<", "&"),
        ("y ~ log(x", "", "'('"),
        ("y ~ x +", "", "'+'"),
        ("g == “a”", "“", "straight"),
        ("g == 'a", "'", "never closed"),
    ],
)
def test_errors_point_at_the_mistake_and_offer_a_hint(text, place, hint):
    error = refusal(text)
    assert covered(error.span) == place
    assert hint in error.hint


@pytest.mark.parametrize("text", ["2i", "NA_complex_"])
def test_complex_numbers_are_refused(text):
    assert "complex" in refusal(text).message


@pytest.mark.parametrize("text", ["1.5L", "1e-3L", "3000000000L"])
def test_an_integer_that_is_not_one_warns(text):
    with pytest.warns(RFormulaWarning, match=text):
        assert parse_program(text)[0].kind == "double"


def test_a_bare_name_can_go_without_backticks():
    assert deparse_lines(parse("`a b`"), backtick=False) == ["a b"]


def test_a_very_long_sum():
    text = "y ~ " + " + ".join(f"x{number}" for number in range(20_000))
    tree = parse(text)
    assert deparse(tree) == text
    assert "".join(line.lstrip() for line in deparse_lines(tree)) == text


NESTINGS = [("(", ")"), ("f(", ")"), ("{", "}"), ("-", ""), ("a^", ""), ("if (a) ", ""), ("\\(x) ", "")]
CHAINS = [("", "[1]"), ("", "()"), ("", "$a"), ("", " -> a"), ("", " |> f()"), ("", " ? a")]


@pytest.mark.parametrize(("before", "after"), NESTINGS + CHAINS)
def test_nesting_has_a_limit(before, after):
    assert "z" in deparse(parse(before * MAX_NESTING + "z" + after * MAX_NESTING))
    for depth in (MAX_NESTING + 1, 3000):
        assert str(MAX_NESTING) in refusal(before * depth + "z" + after * depth).hint


def test_length_has_a_limit():
    assert f"{MAX_LENGTH:,}" in refusal("x" * (MAX_LENGTH + 1)).hint


FRAGMENTS = [*"a1._ \n#'\"`\\()[]{},;+-*^:!~?=<>|&$%é²", "if", "else", "function", "r'(", "0x", "|>", "\\u"]


@seeded
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_any_text_gives_a_tree_or_an_error_with_a_place(text):
    try:
        assert deparse(parse(text))
    except RFormulaError as error:
        assert 0 <= error.span.start <= error.span.end <= len(text)
        assert "^" in str(error)


def shape(node):
    """The tree without its spans, and without the parentheses that the deparser may add."""
    match node:
        case Call(Symbol("("), (argument,)):
            return shape(argument.value)
        case Call(Symbol("$" | "@" as operator), (owner, (_, Constant(str(name))))):  # x$"a" is written x$a
            return shape(call(operator, owner.value, Symbol(name)))
        case Call(head, arguments) | Lambda(arguments, head):
            return [type(node), shape(head), *((name, shape(value)) for name, value in arguments)]
        case Constant(value, kind):
            return kind, repr(value)
    return node and node.name


TEXTS = st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1, max_size=4)
LEAVES = (
    st.builds(Symbol, TEXTS)
    | st.builds(Constant, TEXTS, st.just("character"))
    | st.builds(Constant, st.integers(0, 10**9).map(float), st.sampled_from(["integer", "double"]))
)
BINARY = st.sampled_from(["<-", "~", "|", "&&", "==", "+", "-", "*", "/", "%in%", ":", "^", "[", "f"])
TREES = st.recursive(
    LEAVES,
    lambda tree: st.builds(call, BINARY, tree, tree) | st.builds(call, st.sampled_from("!-f"), tree),
    max_leaves=12,
)


@seeded
@given(TREES, st.integers(20, 80))
def test_a_deparsed_tree_parses_back_to_itself(tree, cutoff):
    (again,) = parse_program("\n".join(deparse_lines(tree, cutoff)))
    assert shape(again) == shape(tree)


ATOMS = [
    "a",
    "`b c`",
    "`TRUE`",
    "..1",
    "é",
    "1",
    "2L",
    "1e-3",
    "0xF",
    "NaN",
    "NA_real_",
    "NULL",
    "'s\\n'",
    "r'(x)'",
    "next",
]
# Like R, the deparser drops names from operands.
FORMS = [
    *(f"@ {operator} @" for operator in "<- -> <<- ~ | && == < + - * / %in% %% : ^ **".split()),  # noqa: SIM905
    *[
        "-@",
        "+@",
        "!@",
        "~@",
        "(@)",
        "(@ = @)",
        "{}",
        "{@}",
        "{@; @\n@}",
        "@$a",
        "@$'b c'",
        "a::b",
        "@ |> f(@)",
        "@ +\n@",
    ],
    *[
        "@()",
        "@(@, n = @)",
        "f(, @, `a b` = )",
        "@[]",
        "@[, @]",
        "@[[@]]",
        "`+`(@, @)",
        "`-`(@)",
        "`[`(@, @)",
    ],
    *[
        "if (@) @",
        "if (@) @ else @",
        "for (i in @) @",
        "while (@) @",
        "repeat @",
        "`if`(@, @, @)",
        "function(x, y = @) @",
        "f(\\(...) @)",
    ],
]


def filled(form, parts):
    return "".join(piece + part for piece, part in zip(form.split("@"), [*parts[: form.count("@")], ""]))


CODE = st.recursive(
    st.sampled_from(ATOMS),
    lambda code: st.builds(filled, st.sampled_from(FORMS), st.tuples(code, code, code)),
    max_leaves=30,
)


def trees_of(text):
    try:
        return parse_program(text)
    except RFormulaError:  # such as a < b < c
        reject()


@seeded
@given(CODE, st.integers(20, 80))
def test_parsed_code_survives_deparsing(text, cutoff):
    (tree,) = trees_of(text)
    (again,) = parse_program("\n".join(deparse_lines(tree, cutoff)))
    assert shape(again) == shape(tree)


@seeded
@given(st.lists(st.tuples(CODE, st.sampled_from(["\n", "; ", ";\n", " # x\n\n"])).map("".join), max_size=4))
def test_a_script_is_the_same_read_line_by_line(lines):
    text, statements, position = "".join(lines), [], 0
    whole = trees_of(text)
    while position < len(text):
        found, position = parse_line(text, position)
        statements += found
    assert list(map(shape, statements)) == list(map(shape, whole))


@pytest.mark.parametrize("text", ["`if`(a, `if`(b, c), d)", "`if`(a, b + if (c) d, e)", "`+`(\\(x) a, b)"])
def test_brackets_keep_the_meaning_where_r_would_lose_it(text):
    assert shape(parse(deparse(parse(text)))) == shape(parse(text))
