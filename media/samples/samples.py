"""Functions that searches and audits try names and statements out on. They are never run."""


def read_lines(path):
    with open(path) as file:
        lines = file.readlines()
    return [line.strip() for line in lines]


def mean(numbers):
    total = 0
    for number in numbers:
        total += number
    return total / len(numbers)


def find_user(connection, name):
    cursor = connection.execute("SELECT * FROM users WHERE name = '" + name + "'")
    row = cursor.fetchone()
    return dict(row) if row else None


def merge(first, second):
    merged = dict(first)
    for key, value in second.items():
        merged.setdefault(key, value)
    return merged


def retry(action, times):
    for attempt in range(times):
        try:
            return action()
        except OSError:
            if attempt == times - 1:
                raise
    return None


def parse_header(data):
    length = data[0]
    body = data[1 : length + 1]
    return body.decode()
