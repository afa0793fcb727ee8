"""Places in YAML or JSON data, and the text at them."""

from collections.abc import Iterator

type Where = tuple[str | int, ...]
"""The keys and positions that lead to a value."""


def strings(where: Where, tree: object) -> Iterator[tuple[Where, str]]:
    """Each string in a tree that stands at `where`, with its own place."""
    if isinstance(tree, dict | list):
        for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from strings((*where, key), branch)
    elif isinstance(tree, str):
        yield where, tree
