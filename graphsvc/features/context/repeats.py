"""Saying each thing once."""

import re

from graphsvc.contract.context import Item

_TOKEN = re.compile(r"\w+(?:[-.]\w+)*[+#]*|[^\w\s.,;:!?*`]")


def without_repeats(items: list[Item]) -> list[Item]:
    """Leaves out an item whose words an earlier one has, in that order. One changed word is no repeat."""
    kept: list[tuple[Item, str]] = []
    for item in items:
        words = f" {' '.join(_TOKEN.findall(item.text.casefold()))} "
        if not any(words in said and _means_the_same(item, other) for other, said in kept):
            kept.append((item, words))
    return [item for item, _ in kept]


def _means_the_same(item: Item, earlier: Item) -> bool:
    """What was true, and is true again, is said of both times. So is what holds of two namesakes."""
    is_of_its_time = bool(item.outdated_at) or not earlier.outdated_at
    return is_of_its_time and set(item.namesakes) <= set(earlier.namesakes)
