"""JSON Schema from type annotations, within the subset that every model's API takes."""

from enum import StrEnum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, NewType, Union, get_args, get_origin

Ids = NewType("Ids", list[int])
"""Offered as one integer, though a list of them is taken too."""

Sentence = NewType("Sentence", str)
"""An item of a list that is never split at its commas."""

_SIMPLE: dict[Any, str] = {
    str: "string",
    Sentence: "string",
    int: "integer",
    Ids: "integer",
    float: "number",
    bool: "boolean",
}


class Field(NamedTuple):
    name: str
    annotation: Any
    is_required: bool = True


def of_fields(fields: list[Field]) -> dict[str, Any]:
    schema = {"type": "object", "properties": {each.name: of(each.annotation) for each in fields}}
    required = [each.name for each in fields if each.is_required]
    return schema | {"required": required} if required else schema


def of(annotation: Any) -> dict[str, Any]:
    """Give a type's JSON schema. `Annotated[X, "..."]` adds a description."""
    if get_origin(annotation) is Annotated:
        kind, description = get_args(annotation)
        return of(kind) | {"description": description}
    kind, *others = alternatives(annotation)
    if others:
        return {"anyOf": [of(each) for each in (kind, *others)]}
    if kind in _SIMPLE:
        return {"type": _SIMPLE[kind]}
    if choices := choices_of(kind):
        return {"type": "string", "enum": choices}
    if get_origin(kind) is list:
        return {"type": "array", "items": of(get_args(kind)[0])}
    return of_fields(fields_of(kind))


def alternatives(annotation: Any) -> list[Any]:
    """The types that an annotation allows, other than None."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return alternatives(parts[0])
    if origin in (Union, UnionType):
        return [each for each in parts if each is not NoneType]
    return [annotation]


def choices_of(kind: Any) -> list[str]:
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    is_enumeration = isinstance(kind, type) and issubclass(kind, StrEnum)
    return [each.value for each in kind] if is_enumeration else []


def fields_of(record: Any) -> list[Field]:
    """The fields of a TypedDict."""
    return [Field(name, annotation) for name, annotation in record.__annotations__.items()]
