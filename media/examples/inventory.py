"""The hint after each function is the model's guess at its name. Open the code actions on a variable to change it."""

import json


def load_config(path):
    with open(path) as file:
        config = json.load(file)
    return config


def count_items(orders):
    count = 0
    for order in orders:
        count += len(order.items)
    return count


def find_item(items, name):
    for item in items:
        if item.name == name:
            return item
    return None
