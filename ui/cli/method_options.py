"""Options that only some methods take."""

from collections.abc import Sequence

import click
from click.core import ParameterSource

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _


def only_with_method(chosen: str, /, flag: str = "--method", **takers: Sequence[str]) -> None:
    """Refuse each named option that was given, unless `chosen` is a method that takes it."""
    context = click.get_current_context()
    for option, methods in takers.items():
        if (
            chosen not in methods
            and context.get_parameter_source(option) != ParameterSource.DEFAULT
        ):
            message = _("--{option} goes with {flag} {methods}.")
            raise QiaopinError(message.format(option=option, flag=flag, methods="|".join(methods)))
