import pytest

from slr_sym.plain_text import latex_text


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ('The "best" line', "The “best” line"),
        ('"Best" ("or not")', "“Best” (“or not”)"),
        ("The 'best' line's slope", "The ‘best' line's slope"),
        ("'Gauss's law'", "‘Gauss's law'"),
        ("\"A 'b'\" and \"'c' d\"", "“A ‘b'” and “‘c' d”"),
        ('Height (") of 5\' 3"', "Height (”) of 5' 3”"),
        ("The '90s", "The '90s"),
        ('"...and so on."', "“...and so on.”"),
    ],
)
def test_quotation_marks_face_the_right_way(typed, printed):
    assert latex_text(typed) == printed
