"""Make flags from the same pydantic models that define the query strings."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

import click
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

if TYPE_CHECKING:
    from colicast_service.store.versions import Store

Command = TypeVar("Command", bound=Callable[..., Any])
Options = TypeVar("Options", bound=BaseModel)

_STORE_HELP = "A folder or s3://bucket/prefix. Default: COLICAST_STORE, or your data folder."

store_flag = click.option("--store", envvar="COLICAST_STORE", metavar="PLACE", help=_STORE_HELP)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _remember_store(_context: click.Context, _flag: click.Parameter, place: str | None) -> None:
    if place:
        os.environ["COLICAST_STORE"] = place


# The same flag, given before the command's name.
outer_store_flag = click.option(
    "--store", hidden=True, expose_value=False, callback=_remember_store
)


def open_store(place: str | None) -> "Store":
    from platformdirs import user_data_dir

    from colicast_service.store.versions import Store

    return Store(place or user_data_dir("colicast"))


def flags_of(
    model: type[BaseModel], *, from_environment: bool = False
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name, field in reversed(model.model_fields.items()):
            variable = f"COLICAST_{name.upper()}" if from_environment else None
            command = _flag(name.replace("_", "-"), field, variable)(command)
        return command

    return decorate


def parsed(model: type[Options], values: dict[str, Any]) -> Options:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        flag = str(first["loc"][0]).replace("_", "-")
        raise click.BadParameter(f"{first['msg']}.", param_hint=f"--{flag}") from None


def _flag(name: str, field: FieldInfo, variable: str | None) -> Callable[[Command], Command]:
    kind = field.annotation
    settings: dict[str, Any] = {"default": field.default, "show_default": bool(field.default)}
    spelling = f"--{name}"
    if kind is bool:
        spelling += f"/--no-{name}" if field.default else ""
        settings["is_flag"] = True
    elif literals := [k for k in (kind, *get_args(kind)) if get_origin(k) is Literal]:
        settings["type"] = click.Choice(get_args(literals[0]))
    else:
        settings |= {"type": (get_args(kind) or [kind])[0], "multiple": get_origin(kind) is tuple}
    return click.option(
        spelling, help=field.description, envvar=variable, show_envvar=bool(variable), **settings
    )
