import os

import pytest

from slr_sym.errors import InputError
from slr_sym.publish import notes
from slr_sym.safe_files import write_all

PDF = b"%PDF-1.4\nobjects\nstartxref\n9\n%%EOF\n"


@pytest.mark.parametrize("name", ["a.tex", "a.md", "a.html", "a.pdf"])
def test_only_our_own_unedited_file_is_replaced(tmp_path, name):
    path = tmp_path / name
    write_all({path: PDF})
    write_all({path: PDF.replace(b"objects", b"others")})
    ours = path.read_bytes()
    assert b"others" in ours
    for edited in (b"% mine\n" + ours, ours + b"more\n", ours.replace(b"others", b"mine"), b"mine\n", b""):
        path.write_bytes(edited)
        with pytest.raises(InputError, match="--force"):
            write_all({path: PDF})
        assert path.read_bytes() == edited
    write_all({path: PDF}, force=True, named=[path])
    assert b"objects" in path.read_bytes()


def test_a_stamp_stored_today_is_still_recognised(tmp_path):
    (tmp_path / "a.tex").write_bytes(b"hello\r\n% slr-sym checksum 5891b5b522d5df08\r\n")
    write_all({tmp_path / "a.tex": b"new\n"})
    assert (tmp_path / "a.tex").read_bytes().startswith(b"new")


def test_a_failed_write_changes_nothing(tmp_path, monkeypatch):
    first, second = tmp_path / "a.tex", tmp_path / "b.tex"
    write_all({first: b"old\n"})
    before, calls = first.read_bytes(), []

    def disk_fills(_descriptor):
        calls.append(1)
        if len(calls) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_fills)
    with pytest.raises(InputError, match=r"b\.tex: No space"):
        write_all({first: b"new\n", second: b"new\n"})
    assert list(tmp_path.iterdir()) == [first]
    assert first.read_bytes() == before


def test_a_link_and_its_targets_mode_survive(tmp_path):
    target, link = tmp_path / "real.tex", tmp_path / "link.tex"
    write_all({target: b"old\n"})
    target.chmod(0o600)
    link.symlink_to(target)
    write_all({link: b"new\n"})
    assert link.is_symlink()
    assert target.read_bytes().startswith(b"new")
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("output", "theirs", "options"),
    [
        ("n.pdf", "n.tex", {}),
        ("n.pdf", "n.pdf", {}),
        ("n.tex", "n-solutions.tex", {"exercises": True}),
        ("n.tex", "n-figures/scatter.pdf", {}),
    ],
)
def test_every_file_beside_the_output_is_protected(tmp_path, output, theirs, options):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(InputError, match="not written by slr-sym"):
        notes(tmp_path / output, "normal-equations", **options)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_the_refusal_names_every_file_at_risk(tmp_path):
    theirs = ["n.pdf", "n.tex", "n-figures/scatter.pdf"]
    (tmp_path / "n-figures").mkdir()
    for name in theirs:
        (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=r"replaces \S+n.pdf and keeps") as refusal:
        notes(tmp_path / "n.pdf", "normal-equations")
    assert all(f"{tmp_path / name} was not written" in str(refusal.value) for name in theirs)


def test_force_gives_up_only_the_file_that_was_named(tmp_path):
    sheet, solutions = tmp_path / "n.md", tmp_path / "n-solutions.md"
    sheet.write_text("old sheet")
    for version in ("first", "second"):
        solutions.write_text(version)
        with pytest.warns(UserWarning, match=r"n-solutions.md was not .* kept as \S+n-solutions.kept"):
            notes(sheet, "normal-equations", exercises=True, force=True)
    notes(sheet, "normal-equations", exercises=True, force=True)  # our own files need no copy
    kept = {path.name: path.read_text() for path in tmp_path.glob("*kept*")}
    assert kept == {"n-solutions.kept.md": "first", "n-solutions.kept-2.md": "second"}


def test_an_edited_file_behind_a_link_is_kept(tmp_path):
    target, link = tmp_path / "real.tex", tmp_path / "link.tex"
    write_all({target: b"ours\n"})
    target.write_bytes(edited := b"mine\n" + target.read_bytes())
    link.symlink_to(target)
    with pytest.warns(UserWarning, match="has been edited"):
        write_all({link: b"new\n"}, force=True)
    assert (tmp_path / "link.kept.tex").read_bytes() == edited


def test_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "a.tex").symlink_to("a.tex")
    with pytest.raises(InputError, match=r"cannot write .*symbolic links"):
        write_all({tmp_path / "a.tex": b"new\n"}, force=True)


def test_without_tex_the_source_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs latexmk: install"):
        notes(tmp_path / "n.pdf", "centred-sums")
    assert [path.name for path in tmp_path.iterdir()] == ["n.tex"]
