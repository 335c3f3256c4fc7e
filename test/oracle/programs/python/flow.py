# Layouts and control flow that insertions and restructurings must respect.
import asyncio


def layouts(n, /):
    ("A docstring " "in brackets.")
    a = 1; b = 2
    if n: a += 1
    if n: \
        b += 1
    c = 3; \
    d = 4
    text = """one
    two
three"""
    wide = max(a,
        b)  # a comment that ends in a backslash \
    return a, b, c, d, text, wide


def tabs(n, /):
	total = 0
	seen = False
	for i in range(n):
		if i == 1:
			continue
		for j in range(i):
			seen = True
			total += j
		if total > 3 and seen:
			break
	return total, i, not seen, seen + 1, f"{seen!r:>6}"


def loops():
    steps = []
    turn = 0
    while (turn := turn + 1) < 4:
        steps.append(turn)
    else:
        steps.append("else")
    while turn or not steps:
        turn -= 1
        if turn == 2:
            continue
        steps.append(turn)
    for k in range(0):
        steps.append(k)
    while True:
        break
    return steps


def shadows(iter, /):
    next = 2
    for i in range(next):
        while iter:
            iter -= 1
    return i


class Noisy:
    def __del__(self):
        print("finalised")


def order():
    held = Noisy()
    print("before")
    held = None
    print("after")
    stage = 0
    try:
        int("x")
        stage = 1
    except ValueError:
        print(stage)
    flag = False

    def show():
        print(flag)

    show()
    flag = True
    show()


def closing():
    def numbers():
        try:
            yield 1
        finally:
            print("closed")

    for number in numbers():
        break
    print("left", number)


async def waiting():
    done = False
    while not done:
        done = True
        await asyncio.sleep(0)
    return done


print(layouts(1), layouts.__doc__, tabs(6), loops(), shadows(2), order(), closing(), asyncio.run(waiting()))
