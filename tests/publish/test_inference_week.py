import re


def test_slides_cite_sections_by_title_and_give_the_critical_value_one_tail(write):
    text = " ".join(write("s.tex", "inference", slides=True).split())
    assert not re.search(r"Section\W*\d", text)
    assert re.search(r"marked cited, in \\hyperlink\{[^}]*\}\{\\emph\{The t statistic\}\}", text)
    tails = re.findall(r"exceeds with probability \$(.*?)\$", text)
    assert len(tails) == 2 and set(tails) == {r"\alpha/2"}
