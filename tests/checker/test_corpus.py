"""Whole documents, with the status of every link pinned. To renew the pins, run this file."""

from pathlib import Path

import pytest

from slr_sym.checker import check

CORPUS = Path(__file__).with_name("corpus")
NOTES = sorted(path for path in CORPUS.iterdir() if path.suffix != ".pinned")


def statuses(path):
    return "".join(f"{finding.line} {finding.status}: {finding.latex}\n" for finding in check(path))


@pytest.mark.parametrize("path", NOTES, ids=lambda path: path.name)
def test_the_findings_are_as_pinned(path):
    assert statuses(path) == path.with_suffix(".pinned").read_text(encoding="utf-8")


if __name__ == "__main__":
    for notes in NOTES:
        notes.with_suffix(".pinned").write_text(statuses(notes), encoding="utf-8")
