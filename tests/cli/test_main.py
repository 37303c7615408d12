"""What holds for every command: its help, and how it ends when the system fails it."""

import os
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from slr_sym.cli.main import app

COMMANDS = [command.name for command in app.registered_commands]
RUN = [sys.executable, "-c", "from slr_sym.cli.main import run; run()"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and links")


def help_page(*command):
    result = CliRunner().invoke(app, [*command, "--help"], catch_exceptions=False)
    assert result.exit_code == 0
    return " ".join(result.stdout.split())


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_no_python_type(command):
    assert not re.search(
        r"<\w[^>]*>|\b(list\[|bool\b|str\b|None\b|True\b|False\b)", help_page(*command.split())
    )


@pytest.mark.parametrize("command", ["fit", "verify", "notes"])
def test_help_names_what_an_option_takes(command):
    page = help_page(command)
    assert "--na TEXT Marks a missing value" in page and "--header / --no-header Whether" in page
    assert ("Default: 4." if command == "notes" else "Default: 0.95.") in page


@posix
@pytest.mark.parametrize(
    "arguments",
    ["fit loop.csv", "verify loop.csv", "check loop.tex", "notes loop.py", "prove a=a --notation loop.toml"],
)
def test_a_loop_of_links_is_one_line(tmp_path, arguments):
    name = arguments.split()[-1]
    (tmp_path / name).symlink_to(name)
    done = subprocess.run([*RUN, *arguments.split()], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and name in done.stderr


@posix
def test_a_pipe_that_nobody_reads_ends_the_run_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*RUN, "--help"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b"" and done.returncode not in (0, 1)


@posix
@pytest.mark.parametrize(("redirection", "arguments"), [(">&-", ["--help"]), ("<&-", ["fit", "-"])])
def test_a_closed_stream_is_one_line(redirection, arguments):
    done = subprocess.run(
        ["sh", "-c", f'exec "$@" {redirection}', "sh", *RUN, *arguments], capture_output=True
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1) and b"closed" in done.stderr
