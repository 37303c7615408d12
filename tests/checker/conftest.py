import pytest

from slr_sym.checker import check


@pytest.fixture
def checked(tmp_path):
    """The findings for some notes, given as text."""

    def run(text, suffix=".md", **options):
        path = tmp_path / f"notes{suffix}"
        path.write_text(text, encoding="utf-8")
        return check(path, **options)

    return run
