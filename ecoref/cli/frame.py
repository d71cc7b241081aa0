"""What all commands share: messages, exit statuses, --plugin and commands from plugins."""

import atexit
import gc
import logging
import traceback
from contextvars import copy_context
from copy import copy
from typing import Any, cast

import click

from ecoref.messages import EcorefError, log, printable
from ecoref.pipeline.workers import SELDOM
from ecoref.registry.files import COMMAND_LINE, PluginFile
from ecoref.registry.registry import Registry


class _Messages(logging.Handler):
    """Writes to standard error. File names and document text cannot act on the terminal."""

    debug = False

    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        click.echo(printable(level + record.getMessage()), err=True)
        if self.debug and record.exc_info:
            click.echo(printable("".join(traceback.format_exception(*record.exc_info))), err=True)


messages = _Messages()


def _include(_context: click.Context, _option: click.Parameter, paths: tuple[str, ...]) -> None:
    COMMAND_LINE.set((*COMMAND_LINE.get(), *map(PluginFile.read, paths)))


_PLUGIN = click.Option(
    ["--plugin"],
    multiple=True,
    is_eager=True,
    expose_value=False,
    metavar="FILE.py",
    callback=_include,
    help="Use a plugin that is one Python file. Repeat it for several.",
)


class Commands(click.Group):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.append(_PLUGIN)  # here too, for a file that brings a command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        gc.set_threshold(*SELDOM)
        atexit.register(gc.freeze)  # a last collection would only slow short commands
        level = log.level
        log.addHandler(messages)
        log.setLevel(logging.INFO)
        try:
            return copy_context().run(super().main, *args, **kwargs)  # --plugin ends with the command
        except (EcorefError, OSError) as error:  # click has dealt with a closed pipe
            log.error("%s", error, exc_info=error)
            raise SystemExit(1) from error
        finally:
            log.removeHandler(messages)
            log.setLevel(level)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*self.commands, *_registry(ctx).names("command")]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and cmd_name not in self.list_commands(ctx):
            return None
        command = copy(self.commands.get(cmd_name) or _registry(ctx).get("command", cmd_name))
        command.params = [*command.params, _PLUGIN]
        return command


def _registry(context: click.Context) -> Registry:
    if __name__ not in context.meta:
        context.meta[__name__] = Registry()
    return cast(Registry, context.meta[__name__])
