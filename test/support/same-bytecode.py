"""Compiles pairs of files with the running CPython, and prints a JSON list: "passed", "left out" or the fault.

Reads JSON from stdin: [{"before": PATH, "after": PATH, "same": BOOL}]. With "same", the two must have the same
bytecode up to the names of their variables.
"""

import dis
import json
import sys
import warnings
from types import CodeType

VARIABLE_OPS = set(dis.haslocal + dis.hasfree)
JUMP_OPS = set(dis.hasjrel + dis.hasjabs)


def parameters(code):
    starred = bool(code.co_flags & 0x04) + bool(code.co_flags & 0x08)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]


def numbering(code, outer):
    """Numbers variables by first use. A free variable has the number that the enclosing code gives it."""
    numbers = {name: index for index, name in enumerate(parameters(code))}

    def number(name):
        if name in code.co_freevars:
            return ("outer", outer(name))
        return numbers.setdefault(name, len(numbers))

    return number


def instructions(code):
    """Without those that build closures, whose order is the alphabet's; jumps go to positions in this list."""
    cells = code.co_cellvars + code.co_freevars
    kept, positions = [], {}
    for op in dis.get_instructions(code):
        positions[op.offset] = len(kept)
        passes_cell = op.opname.startswith("LOAD_FAST") and op.argval in cells
        if op.opname not in ("EXTENDED_ARG", "MAKE_CELL", "LOAD_CLOSURE", "PUSH_NULL") and not passes_cell:
            kept.append(op)
    return [(op, positions[op.argval] if op.opcode in JUMP_OPS else op.argval) for op in kept]


def renamed_parameters(before, after):
    """A def's annotations and keyword defaults are keyed by its parameters' names, as constants."""
    children = [[const for const in code.co_consts if isinstance(const, CodeType)] for code in (before, after)]
    return {
        pair
        for old, new in zip(*children, strict=False)
        for pair in zip(parameters(old), parameters(new), strict=False)
    }


def same_constant(old, new, renamed):
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        return all(same_constant(*pair, renamed) for pair in zip(old, new, strict=False))
    return old == new or repr(old) == repr(new) or (isinstance(old, str) and (old, new) in renamed)


def difference(before, after, outer=(None, None)):
    numbers = numbering(before, outer[0]), numbering(after, outer[1])
    old_ops, new_ops = instructions(before), instructions(after)
    if len(old_ops) != len(new_ops) or before.co_flags != after.co_flags:
        return f"{before.co_qualname} has other instructions"
    renamed = renamed_parameters(before, after)
    for (old_op, old), (new_op, new) in zip(old_ops, new_ops, strict=False):
        # CPython calls a method in another way on a name that the module imports, even where a local hides it.
        if old_op.opname != new_op.opname and {old_op.opname, new_op.opname} != {"LOAD_METHOD", "LOAD_ATTR"}:
            same = False
        elif isinstance(old, CodeType):
            if found := difference(old, new, numbers):
                return found
            continue
        elif old_op.opcode in VARIABLE_OPS:
            old, new = (names if isinstance(names, tuple) else (names,) for names in (old, new))
            same = list(map(numbers[0], old)) == list(map(numbers[1], new))
        else:
            same = same_constant(old, new, renamed if old_op.opname == "LOAD_CONST" else ())
        if not same:
            return f"{before.co_qualname}, line {old_op.positions.lineno}: {old_op.opname} {old} became {new}"
    return None


def compiled(path):
    with open(path, "rb") as file:
        return compile(file.read(), "source", "exec", dont_inherit=True)


def verdict(before, after, same):
    try:
        old = compiled(before)
    except SyntaxError:
        return "left out"
    try:
        new = compiled(after)
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    return (same and difference(old, new)) or "passed"


warnings.simplefilter("ignore")
json.dump([verdict(**pair) for pair in json.load(sys.stdin)], sys.stdout)
