from slr_sym.course import index


def test_the_index_is_up_to_date():
    assert index.FILE.read_text("utf-8") == index.source(), "run `python -m slr_sym.course.index`"


def test_each_entry_reads_back_as_the_statement_that_is_proved():
    entries = list(index.LIBRARY.position)
    assert len(entries) > 100
    for known in entries:
        result = known.prove()
        assert (known.statement, known.given) == (result.statement, result.given)
        assert (known.assumptions, known.formulas) == (result.assumptions, result.setting.formulas)
