import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from qiaopin.ui.cli.main import cli

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def run(command, folder):
    search = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": search}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", pages_with("sh"))
def test_the_shell_examples_run(page, tmp_path):
    run(["bash", "-exo", "pipefail", "-c", "".join(blocks(page, "sh"))], tmp_path)


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_python_examples_run(page, tmp_path):
    script = "".join(blocks(page, "python"))
    if ".model" in script:  # it goes on from what the page's commands trained
        run(["bash", "-ec", "".join(blocks(page, "sh"))], tmp_path)
    run([sys.executable, "-c", script], tmp_path)


def test_every_command_is_documented():
    def names(group, prefix):
        context = click.Context(group)
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            if isinstance(command, click.Group):
                yield from names(command, f"{prefix} {name}")
            else:
                yield f"{prefix} {name}"

    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in names(cli, "qiaopin") if name not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
