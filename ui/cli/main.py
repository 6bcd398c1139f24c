"""The `qiaopin` command: finds the subcommand, and turns errors into one line."""

import io
import sys
from importlib import import_module

import click

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.cli.interruption import interruptible

# Command -> "module:function" in this package.
COMMANDS = {
    "convert": "typing_commands:convert",
    "type": "typing_commands:type_keys",
    "segment": "text_commands:segment",
    "tag": "text_commands:tag",
    "annotate": "text_commands:annotate",
    "dict": "dict_commands:dictionary",
    "eval": "eval_command:evaluate",
    "compare": "compare_command:compare",
    "nearest": "nearest_command:nearest",
    "settings": "settings_command:settings",
    "ibus": "desktop_commands:ibus",
    "desktop": "desktop_commands:desktop",
    "doctor": "desktop_commands:doctor",
}
TRAIN_COMMANDS = {
    "lm": "train_lm_command:train_lm",
    "tagger": "train_tagger_command:train_tagger",
    "text-models": "train_tagger_command:train_text_models",
    "scorer": "train_scorer_command:train_scorer",
    "tables": "train_tables_command:train_tables",
}


class LazyGroup(click.Group):
    """A group that imports a command's module only when it is asked for."""

    def __init__(self, name: str, homes: dict[str, str], help: str) -> None:
        super().__init__(name, help=help, context_settings={"help_option_names": ["-h", "--help"]})
        self._homes = homes

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self._homes, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._homes:
            return self.commands.get(cmd_name)
        module, function = self._homes[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"qiaopin.ui.cli.{module}"), function)
        return command


@click.pass_context
def _open_window(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        from qiaopin.ui.window.app import run

        context.exit(run())


cli = LazyGroup(
    "qiaopin",
    COMMANDS,
    "An offline pinyin input method and Chinese text tool. With no command, opens the window.",
)
cli.callback, cli.invoke_without_command, cli.no_args_is_help = _open_window, True, False
click.version_option(package_name="qiaopin")(cli)
cli.add_command(LazyGroup("train", TRAIN_COMMANDS, "Train a model on your own text."))


def main() -> None:
    # Results are UTF-8 whatever the locale, so that pipes behave alike everywhere.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with interruptible():
            status = cli.main(prog_name="qiaopin", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = error.exit_code
    except click.ClickException as error:
        status = _report(error.format_message(), error.exit_code)
    except QiaopinError as error:
        status = _report(str(error))
    except OSError as error:
        status = _report(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        status = _report(_("There is not enough memory for this input."))
    except (click.Abort, KeyboardInterrupt):
        status = 130  # the shell's code for Ctrl+C
    sys.exit(status)


def _report(message: str, status: int = 1) -> int:
    click.echo(f"qiaopin: {' '.join(message.splitlines())}", err=True)
    return status
