"""The `cotton` command."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from cli.render.output import note
from cotton import space
from cotton.errors import CottonError, InputError
from cotton.text import is_storable

# A command's module is imported only when it runs, so that `cotton check` starts fast.
_COMMANDS = {
    "init": "init.init",
    "draft": "draft.draft",
    "translate": "translate.translate",
    "status": "status.status",
    "lines": "lines.lines",
    "show": "show.show",
    "resume": "control.resume",
    "pause": "control.pause",
    "cancel": "control.cancel",
    "sweep": "control.sweep",
    "check": "check.check",
    "audit": "audit.audit",
    "import": "importing.import_",
    "export": "export.export",
    "sample": "sample.sample",
    "approve": "decide.approve",
    "waive": "decide.waive",
    "lock": "decide.lock",
    "unlock": "decide.unlock",
    "serve": "serve.serve",
    "worker": "control.worker",
    "token": "token",
}


def _root(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Translates a game's script with Claude, and hands back results that a person can review."""
    if version:
        from importlib import metadata

        print(metadata.version("cotton-l10n"))
        raise typer.Exit


def _application(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback(invoke_without_command=True)(_root)
    for name in [arguments[0]] if arguments and arguments[0] in _COMMANDS else _COMMANDS:
        path, _, function = _COMMANDS[name].partition(".")
        module = import_module(f"cli.commands.{path}")
        if function:
            app.command(name)(getattr(module, function))
        else:
            tokens = typer.Typer(help="Manage the review app's tokens.", no_args_is_help=True)
            tokens.command("create")(module.create)
            tokens.command("list")(module.list_tokens)
            tokens.command("revoke")(module.revoke)
            app.add_typer(tokens, name=name)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # A large script makes millions of small objects, which the default would keep searching for cycles.
    gc.set_threshold(100_000)
    try:
        if not is_storable("".join(arguments)):
            raise InputError("an argument is not valid UTF-8", "Check the terminal's encoding.")
        # Passing the arguments keeps Windows from expanding a --skip or --key pattern into file names.
        _application(arguments)(list(arguments), prog_name="cotton")
    except CottonError as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        # Typer does the same once it has loaded the command.
        sys.exit(130)
    except OSError as error:
        if space.ran_out(error):
            note(f"Error: {space.DiskFull(error.filename or 'the output')}")
            sys.exit(1)
        # Even asking whether a path exists fails on one that is too long, or in a closed folder.
        if error.filename is None:
            raise
        note(f"Error: {error.filename}: {error.strerror}.")
        sys.exit(1)


if __name__ == "__main__":
    main()
