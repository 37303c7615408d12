"""A range of rows, or a value that several symbols share, defines nothing."""

from slr_sym.checker import check


def test_a_range_of_rows_is_not_proved(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(r"Rows $i = n + 1,\ldots,2n$ are treated. So $x_{i1} = 1$ for $i = n + 1,\ldots,2n$.")
    assert [finding.latex for finding in check(path)] == ["x_{i1} = 1"]


def test_a_later_shared_value_does_not_define_a_symbol(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(
        "Fit $y_i = b_0 + b_1 x_i + e_i$. The reverse line has slope $a_1$, so $$r^2 = b_1 a_1$$\n\n"
        "With a level cloud we get $a_1 = b_1 = 0$.\n"
    )
    (product,) = (finding for finding in check(path) if finding.latex.startswith("r^2"))
    assert product.status == "undecided"
