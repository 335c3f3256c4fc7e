# Every way in which a program reads its own variables by name.
from __future__ import annotations

import builtins
import inspect
import sys
from builtins import eval as compute

snapshot = locals


def caller_names():
    return sorted(sys._getframe(1).f_locals)


def far_names():
    return sorted(inspect.currentframe().f_back.f_back.f_locals)


def relay():
    return far_names()


def by_helper():
    apple = 1
    return caller_names()


def by_relay():
    pear = 1
    return relay()


def by_alias():
    plum = 2
    return compute("plum + 1")


def by_assigned_alias():
    fig = 2
    return snapshot()


def by_module():
    lime = 3
    return builtins.locals()


def by_closure():
    used = 1
    unused = 2

    def inner():
        return used, sorted(vars())

    return inner(), unused


def by_dir():
    date = 1
    return dir()


def apart():
    space = {}
    number = 4
    exec("number = 5", space)
    return number, space["number"], eval("1", {}), len(dir(number)) > 0


def by_code():
    grape = 1
    return grape


def by_signature(melon, /, *seeds):
    return melon


def by_generator():
    berry = 7
    yield berry


def by_annotation():
    Alias = int

    class Row:
        field: Alias

    return Row.__annotations__


def by_field():
    low, high, width = 1, 2, 4
    return f"{low + high = :{width}} {[n for n in (1,)]=}"


paused = by_generator()
next(paused)
print(by_helper(), by_relay(), by_alias(), by_assigned_alias(), by_module(), by_closure(), by_dir(), apart())
print(by_code.__code__.co_varnames, inspect.signature(by_signature), paused.gi_frame.f_locals["berry"])
print(by_annotation(), by_field())
