import io

import pytest

from slr_sym.cli.progress import progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_sees_progress(is_terminal, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress("Loading") as show:
        show("Checking [bold].tex")
    assert "Checking [bold].tex" in stream.getvalue() if is_terminal else not stream.getvalue()
