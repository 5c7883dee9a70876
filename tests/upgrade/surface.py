"""What users and their programs can see of Cotton, as rows of an owner and one fact about it.

Run as a script, it prints the rows of whichever Cotton is on the path.
"""

import enum
import gc
import re
import typing
from datetime import timedelta
from unittest import mock

import typer
from fastapi.routing import iter_route_contexts
from pydantic import TypeAdapter
from temporalio import activity, workflow
from temporalio.worker import Worker

# Starts a fact that burdens the caller. These may go, and an owner may not gain one.
NEEDS = "needs "
# Ends such a fact if it holds for one variant of a union: "needs checks if action is withdraw".
VARIANT = re.compile(r"(.+) if (\S+) is (\S+)")


def surface():
    return {*_commands(_root_command(), "cotton"), *_settings(), *_routes(), *_temporal()}


def breaks(released, today):
    owners = {owner for owner, _ in released}
    lost = [f"{owner}: lost {fact}" for owner, fact in released - today if not fact.startswith(NEEDS)]
    asked = [
        f"{owner}: {fact}"
        for owner, fact in today - released
        if fact.startswith(NEEDS) and owner in owners and not _harmless(owner, fact, released)
    ]
    return sorted(lost + asked)


def _harmless(owner, need, released):
    """Whether only a new variant has the need, or the release listed it for the union as a whole."""
    if not (variant := VARIANT.fullmatch(need)):
        return False
    plain, tag, value = variant.groups()
    known = (f"{owner}.{tag}", f"value {value}") in released
    return (owner, plain) in released or (not known and (f"{owner}.{tag}", "exists") in released)


def render(rows):
    return "".join(f"{owner}\t{fact}\n" for owner, fact in sorted(rows))


def parse(text):
    return {tuple(line.split("\t")) for line in text.splitlines()}


def fields(owner, schema, root=None, *, sent, seen=(), tag=None):
    """A JSON schema's fields by path, without the names of classes. Callers write what is `sent`."""
    root = root or schema
    if reference := schema.get("$ref"):
        if reference not in seen:
            target = root
            for step in reference.split("/")[1:]:
                target = target[step]
            yield from fields(owner, target, root, sent=sent, seen=(*seen, reference), tag=tag)
        return
    if schema.get("type") not in (None, "null"):
        yield owner, f"type {schema['type']}"
    for value in [schema["const"]] if "const" in schema else schema.get("enum", ()):
        yield owner, f"value {value}"
    if sent:
        variant = f" if {tag} is {schema['properties'][tag]['const']}" if tag else ""
        yield from ((owner, NEEDS + name + variant) for name in schema.get("required", ()))
    tag = schema.get("discriminator", {}).get("propertyName")
    for option in (option for key in ("anyOf", "oneOf", "allOf") for option in schema.get(key, ())):
        yield from fields(owner, option, root, sent=sent, seen=seen, tag=tag)
    inner = [(f"{owner}[]", schema.get("items")), (f"{owner}.*", schema.get("additionalProperties"))]
    for name, field in schema.get("properties", {}).items():
        yield f"{owner}.{name}", "exists"
        inner.append((f"{owner}.{name}", field))
    for path, part in inner:
        if isinstance(part, dict):
            yield from fields(path, part, root, sent=sent, seen=seen)


def _root_command():
    from cli.main import main

    with (
        mock.patch.object(typer.Typer, "__call__", autospec=True) as called,
        mock.patch.object(gc, "set_threshold"),
    ):
        main(["--help"])
    return typer.main.get_command(called.call_args.args[0])


def _commands(command, owner):
    yield owner, "exists"
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            names = [*parameter.opts, *parameter.secondary_opts]
        choices = _choices(parameter.type_descriptor.annotation)
        for name in names:
            yield owner, f"{'switch' if getattr(parameter, 'is_flag', False) else 'takes'} {name}"
            if parameter.multiple or parameter.nargs == -1:
                yield owner, f"repeats {name}"
            yield from ((owner, f"takes {name} {value}") for value in choices)
        if parameter.required:
            yield owner, NEEDS + names[0]
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{owner} {name}")


def _choices(kind):
    if isinstance(kind, enum.EnumType):
        return [member.value for member in kind]
    if typing.get_origin(kind) is typing.Literal:
        return typing.get_args(kind)
    return [value for inner in typing.get_args(kind) for value in _choices(inner)]


def _settings():
    from cotton.checkout.config import Config
    from cotton.environment import Environment

    yield from fields("cotton.toml", Config.model_json_schema(), sent=True)
    prefix = Environment.model_config["env_prefix"]
    for name, field in Environment.model_fields.items():
        yield "environment", field.validation_alias or prefix + name.upper()


def _routes():
    from review.app import create_app

    app = create_app(mock.Mock(), mock.Mock())
    for route in iter_route_contexts(app.routes):
        yield from ((f"{method} {route.path_format}", "exists") for method in route.methods or ())
    document = app.openapi()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield from _operation(f"{method.upper()} {path}", operation, document)


def _operation(owner, operation, document):
    # A generated client names its methods after these.
    yield owner, f"operation {operation['operationId']}"
    for parameter in operation.get("parameters", ()):
        name = f"{parameter['in']} {parameter['name']}"
        yield from fields(f"{owner} {name}", parameter["schema"], document, sent=True)
        if parameter["required"]:
            yield owner, NEEDS + name
    body = operation.get("requestBody", {})
    if body.get("required"):
        yield owner, NEEDS + "a body"
    for status, message in {"body": body, **operation["responses"]}.items():
        # Every error has one shape, which is listed once.
        where = "HTTP error" if status[0] in "45" else f"{owner} {status}"
        for kind, content in message.get("content", {}).items():
            yield where, kind
            yield from fields(where, content.get("schema", {}), document, sent=message is body)


def _temporal():
    import worker
    from cotton.contracts import BatchRequest, BudgetChange, SweepRequest
    from cotton.engine.settings import BatchSettings
    from cotton.payloads import BatchInput, SegmentInput

    with mock.patch.object(Worker, "__init__", return_value=None) as made:
        worker.workflow_worker(mock.MagicMock(), timedelta())
        worker.model_worker(mock.MagicMock(), "queue", timedelta())
    for queue, call in zip(("main queue", "model queue"), made.call_args_list, strict=True):
        for function in call.kwargs["activities"]:
            definition = activity._Definition.must_from_callable(function)
            yield f"activity {definition.name}", f"on the {queue}"
            yield from _payloads(f"activity {definition.name}", definition)
        for kind in call.kwargs.get("workflows", ()):
            definition = workflow._Definition.must_from_class(kind)
            owner = f"workflow {definition.name}"
            yield from ((owner, f"signal {name}") for name in definition.signals)
            yield from _payloads(owner, definition)
            for name, query in definition.queries.items():
                yield from _payloads(f"{owner} query {name}", query)
    # These arrive as plain JSON and are checked inside.
    for owner, kind in {
        "workflow ReconcileDrafts input 1": SweepRequest,
        "workflow TranslateSegment input 1": SegmentInput,
        "workflow TranslateBatch request": BatchRequest,
        "workflow TranslateBatch registered": BatchInput,
        "workflow TranslateBatch set_budget": BudgetChange,
        "a batch's stored settings": BatchSettings,
    }.items():
        yield from fields(owner, TypeAdapter(kind).json_schema(), sent=True)


def _payloads(owner, definition):
    """Results count as sent too, since a history holds them for later code to read."""
    yield owner, "exists"
    inputs = {f"input {number}": kind for number, kind in enumerate(definition.arg_types or (), 1)}
    for name, kind in (inputs | {"result": definition.ret_type}).items():
        yield from fields(f"{owner} {name}", TypeAdapter(kind).json_schema(), sent=True)


if __name__ == "__main__":
    print(render(surface()), end="")
