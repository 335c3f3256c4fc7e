# Closures, class bodies, comprehensions, patterns, imports and private names.
x = "global x"
shared = 0


def class_bodies():
    x = "outer x"
    y = "outer y"
    count = 0

    class Box:
        nonlocal count
        count += 1
        x = x
        seen = [y + x for _ in range(1)]
        first = [item for item in x[:2]]

        def read(self):
            return x, y

    return Box.x, Box.seen, Box.first, Box().read(), count


def through_global():
    shared = 5

    def middle():
        global shared
        shared += 1

        def inner():
            return shared

        return inner()

    return middle(), shared


def defaults():
    size = 3
    kind = int

    def tag(label):
        return lambda fn: (label, fn)

    @tag(size)
    def scaled(size=size, *rest: kind, unit: kind = size, **more):
        return size * unit, rest, more

    adders = [lambda value, step=step: value + step for step in range(size)]
    return scaled[0], scaled[1](2, 7, unit=5, rest=1), [add(value=1) for add in adders]


def keywords():
    def plain(left, right=2, *, scale=1):
        return (left + right) * scale

    def open_ended(head, **tail):
        return head, tail

    options = {"right": 4}
    spread = lambda left, right: left - right
    return plain(1, scale=3), open_ended(1, left=2, options=3), spread(1, **options), sorted([2, 1], key=lambda n: -n)


def walrus(rows, /):
    total = 0
    sums = [total := total + cell for row in rows for cell in row if (last := cell) > 1]
    nested = [[row for row in row] for row in rows]
    width = 7
    return total, last, sums, nested, f"{width:=5} {total:{width}} {shared if not rows else shared:=4}"


def patterns(value, /):
    import enum
    import os.path
    from collections import namedtuple as record

    Point = record("Point", "x y")
    Colour = enum.Enum("Colour", "RED")
    found = []
    for item in (Point(1, 2), [1, 2, 3], {"k": 1, "j": 2}, Colour.RED, value):
        match item:
            case Point(x=x, y=0 | 2 as y):
                found.append((x, y))
            case [head, *tail] if head:
                found.append(tail)
            case {"k": k, **others}:
                found.append((k, others))
            case Colour.RED:
                found.append(os.path.basename("a/b"))
            case _:
                found.append(None)
    return found


def handlers():
    from contextlib import nullcontext

    error = "before"
    try:
        raise ExceptionGroup("many", [ValueError(1)])
    except* ValueError as group:
        kept = str(group)
    with nullcontext((1, 2, 3)) as (first, *rest), nullcontext(4) as last:
        spare = first
        del spare
    return error, kept, rest, last


class Vault:
    def open(self):
        __key = 1
        _Vault__key += 1

        class Inner:
            def peek(self):
                __key = 10
                return __key + _Vault__key

        return __key, Inner().peek()

    def configure(self, **options):
        return options

    @staticmethod
    def make(self):
        return self

    @classmethod
    def name(cls):
        return cls.__name__, super().__repr__ is not None


def spellings():
    ﬁle = 1
    file += 1
    type = lambda value: Vault
    type(file).mark = file
    print = 8
    print >> file
    match = [print]
    match[0] += 1
    return ﬁle, Vault.mark, match


for result in (
    class_bodies(),
    through_global(),
    defaults(),
    keywords(),
    walrus([[1, 2], [3]]),
    patterns(5),
    handlers(),
    Vault().open(),
    Vault().configure(x=1, key=2, options=3, value=4),
    Vault.make(self=1),
    Vault.name(),
    spellings(),
):
    print(result)
