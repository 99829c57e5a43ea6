"""Dataclasses to and from the JSON of the published schemas, whose keys are their fields in camelCase."""

import dataclasses
import functools
import json
import os
import re
from collections.abc import Iterable, Mapping
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from ._errors import InvalidError

T = TypeVar("T")
Payload = str | bytes | Mapping[str, Any]


def dump(value: object) -> str:
    return checked(_written(value))


def dump_leniently(value: object) -> str:
    """For what an agent did, which must be judged even if a tool printed bytes that are not UTF-8."""
    return _lenient(_written(value))


def payload_bytes(payload: Payload) -> bytes:
    if isinstance(payload, bytes):
        return payload
    return (_lenient(payload) if isinstance(payload, str) else dump_leniently(payload)).encode()


def _lenient(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _written(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidError(str(error)) from None


def checked(text: str) -> str:
    """Refuses what is no text, and the lone surrogates by which Python keeps bytes that are not UTF-8."""
    try:
        str.encode(text)
    except (TypeError, UnicodeEncodeError) as error:
        raise InvalidError(str(error)) from None
    return text


def load(kind: type[T], text: str) -> T:
    return cast(T, typed(kind, json.loads(text)))


@functools.cache
def key_of(field: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), field)


def _plain(value: Any) -> object:
    if dataclasses.is_dataclass(value):
        return {key_of(name): item for name, item in vars(value).items() if item is not None}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"a value of type {type(value).__name__} cannot be given to Abide")


@functools.cache
def _fields(kind: Any) -> dict[str, tuple[str, Any]]:
    return {key_of(name): (name, hint) for name, hint in get_type_hints(kind).items()}


def typed(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = ((_fields(kind).get(key), item) for key, item in value.items())
        return kind(**{field[0]: typed(field[1], item) for field, item in fields if field})
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return typed(arguments[0], value)
    if origin is tuple:
        kinds = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        return tuple(map(typed, kinds, value))
    return value
