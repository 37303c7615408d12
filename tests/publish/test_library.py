from pathlib import Path

from slr_sym.publish.library import RENEW, write_library

DERIVATIONS = Path(__file__).parents[2] / "derivations"


def test_the_ready_made_derivations_are_fresh(tmp_path):
    fresh = {path.name: path.read_text(encoding="utf-8") for path in write_library(tmp_path)}
    stored = {
        p.name: p.read_text(encoding="utf-8") for p in DERIVATIONS.iterdir() if p.suffix in (".tex", ".md")
    }
    stale = sorted(name for name in fresh | stored if fresh.get(name) != stored.get(name))
    assert not stale, f"derivations/ is stale: run `{RENEW}`"
