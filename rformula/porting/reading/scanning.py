"""What can be told from the text of R code alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

ASSIGNMENTS = ("<-", "=", "<<-")
LOOPS = ("for", "while", "repeat")
QUOTING = ("quote", "expression", "bquote", "substitute")
# An assignment inside one of these stays inside it.
_OWN_SCOPE = ("with", "within", "local", "replicate", *QUOTING)


def is_call(node: Node | None, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


def has_labels(node: Call) -> bool:
    return any(label for label, _ in node.arguments)


def has_gaps(node: Call) -> bool:
    """Whether an argument is left out, as in `d[1, ]`."""
    return any(value is None for _, value in node.arguments)


def has_default(choice: Call) -> bool:
    """Whether an `if` or a `switch` takes a branch whatever its subject is."""
    if choice.name == "if":
        return len(choice.operands) == 3
    return has_labels(choice) and choice.arguments[-1].name is None


def text_of(node: Node | None) -> str:
    """A name, with or without quotes. It is empty for any other code."""
    match node:
        case Symbol(name) | Constant(str(name)):
            return name
    return ""


def called_name(node: Call) -> str | None:
    """The function's name, without its package."""
    head = node.function
    return text_of(head.operands[-1]) if isinstance(head, Call) and head.name in ("::", ":::") else node.name


def unbracketed(node: Node) -> Node:
    while isinstance(node, Call) and node.name in ("(", "{") and len(node.operands) == 1:
        node = node.operands[0]
    return node


def last_of(block: Node) -> Node:
    return block.operands[-1] if isinstance(block, Call) and block.name == "{" and block.operands else block


def root_of(target: Node) -> Node:
    """The `x` of `names(x)[2] <- v`."""
    while isinstance(target, Call) and target.operands:
        target = target.operands[0]
    return target


def parts(tree: Node, into_functions: bool = True) -> Iterator[Node]:
    """The nodes that may be evaluated, in reading order."""
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Lambda) and into_functions:
            pending += [node.body, *(default for _, default in node.parameters if default)]
        elif isinstance(node, Call) and node.name not in ("::", ":::"):
            operands = node.operands[:1] if node.name in ("$", "@") else node.operands
            if node.name in (*ASSIGNMENTS, "for") and operands and not isinstance(operands[0], Call):
                del operands[0]
            pending += [*reversed(operands), *([] if node.name else [node.function])]


def symbols_in(tree: Node) -> list[Symbol]:
    return [node for node in parts(tree) if isinstance(node, Symbol)]


def calls_in(tree: Node, into_functions: bool = True) -> set[str]:
    return {
        name for own in parts(tree, into_functions) if isinstance(own, Call) and (name := called_name(own))
    }


def read_in(tree: Node) -> set[str]:
    """The names that code reads, as variables or as functions."""
    return {symbol.name for symbol in symbols_in(tree)} | calls_in(tree)


def assigned_in(tree: Node) -> Iterator[tuple[str, Call]]:
    """The variables that code binds where it stands, each with the call that binds it."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, Call) and node.name not in _OWN_SCOPE:
            is_binding = node.name in (*ASSIGNMENTS, "for") and len(node.operands) > 1
            if is_binding and (name := text_of(root_of(node.operands[0]))):
                yield name, node
            pending += reversed(node.operands)


def locals_of(definition: Lambda) -> set[str]:
    return {name for name, call in assigned_in(definition.body) if call.name != "<<-"}


def starting_totals(nodes: Iterable[Node]) -> set[Node]:
    """The 0 of `total <- 0`, where `total <- total + x[i]` adds more than a constant to it."""
    assigned = [own.operands for own in nodes if isinstance(own, Call) and own.name in ASSIGNMENTS]
    totals = set()
    for operands in assigned:
        match operands:
            case [Symbol(name), Call() as step] if step.name in ("+", "-", "*"):
                others = [own for own in step.operands if text_of(own) != name]
                if len(others) == len(step.operands) - 1 == 1 and not isinstance(others[0], Constant):
                    totals.add(name)
    return {operands[-1] for operands in assigned if operands and text_of(operands[0]) in totals}


def jumps_out(tree: Node) -> bool:
    """Whether code can leave the loop or the function that it stands in."""
    if not isinstance(tree, Call) or tree.name in LOOPS:
        return "return" in calls_in(tree, into_functions=False)
    return tree.name in ("return", "break", "next") or any(map(jumps_out, tree.operands))


def line_of(node: Node) -> int:
    return node.span.line if node.span else 0
