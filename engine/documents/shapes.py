"""What a JSON Schema says about each value in a record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

type Record = dict[str, Any]

OWN_KEYWORDS = ("x-title", "x-when", "x-in-text")


@dataclass(frozen=True, slots=True)
class Shape:
    """Every part of a schema that may apply to one value, with local references and alternatives opened."""

    nodes: tuple[Record, ...]
    root: Record

    @classmethod
    def of(cls, schema: Record) -> Shape:
        return cls(tuple(_opened([schema], schema)), schema)

    def get(self, keyword: str) -> Any:
        return next((node[keyword] for node in self.nodes if keyword in node), None)

    def allows(self, kind: str) -> bool:
        """Whether the schema names this JSON type for the value."""
        return any(kind in node.get("type", ()) for node in self.nodes)

    @property
    def refuses_null(self) -> bool:
        return self.get("type") is not None and not self.allows("null")

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for node in self.nodes for name in node.get("properties", ())))

    def __getitem__(self, key: str | int) -> Shape:
        if isinstance(key, str):
            inner = [node.get("properties", {}).get(key, node.get("additionalProperties")) for node in self.nodes]
        else:
            inner = [[*node.get("prefixItems", ())[key:], node.get("items")][0] for node in self.nodes]
        return Shape(tuple(_opened(inner, self.root)), self.root)


def _opened(nodes: list[Any], root: Record) -> Iterator[Record]:
    seen = set()
    for node in nodes:  # grows as it is read
        if isinstance(node, dict) and id(node) not in seen:
            seen.add(id(node))
            yield node
            nodes += [*node.get("allOf", ()), *node.get("anyOf", ()), *node.get("oneOf", ())]
            if str(node.get("$ref")).startswith("#"):
                target: Any = root
                for key in node["$ref"].split("/")[1:]:
                    target = target.get(key) if isinstance(target, dict) else None
                nodes.append(target)


@dataclass(frozen=True, slots=True)
class Leaf:
    holder: Any  # the object or list that the value is in
    path: tuple[str | int, ...]
    shape: Shape

    @property
    def value(self) -> Any:
        return self.holder[self.path[-1]]

    @property
    def names(self) -> tuple[str, ...]:
        """The path without its list positions."""
        return tuple(key for key in self.path if isinstance(key, str))

    def __str__(self) -> str:
        return ".".join(map(str, self.path))


def leaves(holder: Any, shape: Shape, path: tuple[str | int, ...] = ()) -> Iterator[Leaf]:
    """The strings and numbers in a record."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, dict | list):
            yield from leaves(value, shape[key], (*path, key))
        elif value is not None and not isinstance(value, bool):
            yield Leaf(holder, (*path, key), shape[key])


def is_empty(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(is_empty, value.values() if isinstance(value, dict) else value))
    return value is None or value == ""


def for_the_model(schema: Any, marked: bool) -> Any:
    """Without the keywords that only code reads. A date may be the text's own words, which code then resolves.

    `marked` gives such a date a format of its own, for the prompt: a server would refuse it.
    """
    if isinstance(schema, list):
        return [for_the_model(node, marked) for node in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: for_the_model(node, marked) for key, node in schema.items() if key not in OWN_KEYWORDS}
    if schema.get("format") in ("date", "date-time"):
        form = kept.pop("format")
        return kept | {"format": f"{form}-or-words"} if marked else kept
    return kept


def with_nulls_allowed(schema: Record) -> Record:
    """For a text that need not say everything, such as one part of a long one."""
    properties = {name: {"anyOf": [node, {"type": "null"}]} for name, node in schema.get("properties", {}).items()}
    return schema | {"properties": properties}


def completed(record: Record, shape: Shape) -> Record:
    """Undoes `with_nulls_allowed`: where null is not allowed, a list is empty and an optional property left out."""
    whole = {}
    for name, value in record.items():
        if value is not None or not shape[name].refuses_null:
            whole[name] = value
        elif shape[name].allows("array"):
            whole[name] = []
        elif name in (shape.get("required") or ()):
            whole[name] = None
    return whole
