import pytest

import slr_sym as slr
from slr_sym.errors import InputError

WRONG = r"$\hat\beta_0 = \bar y + \hat\beta_1 \bar x$"


def test_a_book_is_checked_once_without_what_was_built_from_it(tmp_path):
    for name in ("_part.qmd", "deep/er/a.tex", "_posts/b.md", "_book/c.md", ".quarto/d.md", "data.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(WRONG, "utf-8")
    (tmp_path / "week.qmd").write_text("{{< include _part.qmd >}}\n", "utf-8")
    assert [(finding.file, finding.status) for finding in slr.check(tmp_path)] == [
        (str(tmp_path / name), "refuted") for name in ("_part.qmd", "_posts/b.md", "deep/er/a.tex")
    ]


def test_a_folder_without_notes_is_not_a_pass(tmp_path):
    with pytest.raises(InputError, match="holds no notes"):
        slr.check(tmp_path)
