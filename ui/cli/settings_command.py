"""`qiaopin settings`."""

import click


@click.command()
@click.pass_context
def settings(context: click.Context) -> None:
    """Open the settings alone, without the editor.

    Example: qiaopin settings
    """
    from qiaopin.ui.window.app import run_settings

    context.exit(run_settings())
