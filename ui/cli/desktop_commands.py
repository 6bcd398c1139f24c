"""`qiaopin ibus`, `qiaopin desktop` and `qiaopin doctor`."""

import shutil
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import click

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.cli.progress_bar import progress_bar


@click.group()
def ibus() -> None:
    """Type with qiaopin in every Linux application. Example: qiaopin ibus install"""


@ibus.command("install")
def install_ibus() -> None:
    """Register the IBus engine for this user, with all that `desktop install` adds.

    It needs no root. Example: qiaopin ibus install
    """
    from qiaopin.ui.desktop.files import desktop_files, write_files
    from qiaopin.ui.ibus import registration

    registration.require_ibus()
    _compile_kernels()
    _report_written(write_files({**desktop_files(), **registration.engine_files()}))
    registration.write_registry_cache()
    _report_written([registration.registry_cache()])
    steps = _(
        "Left for you:\n"
        "  1. Run `ibus restart`, or log in again.\n"
        "  2. Add 巧拼 (Chinese) to your input sources: on GNOME in Settings > Keyboard, "
        "elsewhere with `ibus-setup`.\n"
        "If it does not appear or does not type, run `qiaopin doctor`."
    )
    click.echo(f"\n{steps}")


@ibus.command("uninstall")
def uninstall_ibus() -> None:
    """Remove all that `ibus install` added. Your words and settings stay.

    Example: qiaopin ibus uninstall
    """
    import platformdirs

    from qiaopin.data.folders import home_folder
    from qiaopin.ui.desktop.files import desktop_files, remove_files
    from qiaopin.ui.ibus import registration

    files = [*desktop_files(), *registration.engine_files()]
    if registration.component_file().exists():
        files.append(registration.registry_cache())  # the daemon makes it anew
    _report_removed(remove_files(files))
    # A folder that the user named in QIAOPIN_CACHE may hold more than ours, so it stays.
    cache = platformdirs.user_cache_path("qiaopin", False)
    if cache.is_dir() and not home_folder().resolve().is_relative_to(cache.resolve()):
        shutil.rmtree(cache)
        _report_removed([cache])
    click.echo(_("Your words and settings stay in {folder}.").format(folder=home_folder()))
    click.echo(_("Left for you: remove 巧拼 from your input sources, and run `ibus restart`."))


@click.group()
def desktop() -> None:
    """The menu entry, the icon and shell completion. Example: qiaopin desktop install"""


@desktop.command("install")
def install_desktop() -> None:
    """Add qiaopin to the applications menu, and completion to bash, fish and zsh.

    Example: qiaopin desktop install
    """
    from qiaopin.ui.desktop import files

    if not files.has_desktop_entries():
        raise QiaopinError(_("This system's menus and shells do not read such files."))
    _report_written(files.write_files(files.desktop_files()))
    advice = _("New shells complete qiaopin's commands. For zsh, add {folder} to fpath.")
    click.echo(advice.format(folder=files.completion_file("zsh").parent))


@desktop.command("uninstall")
def uninstall_desktop() -> None:
    """Remove what `desktop install` added. Example: qiaopin desktop uninstall"""
    from qiaopin.ui.desktop.files import desktop_files, remove_files

    _report_removed(remove_files(desktop_files()))


@click.command()
@click.pass_context
def doctor(context: click.Context) -> None:
    """Say what is missing on this desktop; exit with 1 if anything is.

    Example: qiaopin doctor
    """
    from qiaopin.ui.desktop.doctor import findings
    from qiaopin.ui.desktop.finding import Verdict

    with progress_bar() as progress:
        found = list(findings(progress))
    for verdict, message in found:
        click.echo(f"{_(verdict.value)}\t{message}")
    context.exit(int(any(verdict is Verdict.MISSING for verdict, _message in found)))


def _compile_kernels() -> None:
    from qiaopin.ime.backend import load_backend

    with progress_bar() as progress, closing(load_backend(progress=progress)) as backend:
        for notice in backend.take_notices():
            click.echo(f"qiaopin: {notice}", err=True)
    click.echo(_("Compiled the kernels and unpacked the models, so that the first key is quick."))


def _report_written(files: Iterable[Path]) -> None:
    for file in files:
        click.echo(_("Wrote {file}").format(file=file))


def _report_removed(files: Iterable[Path]) -> None:
    for file in files:
        click.echo(_("Removed {file}").format(file=file))
