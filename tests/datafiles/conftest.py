import pytest

from slr_sym.datafiles.dataset import read
from slr_sym.datafiles.hints import Hints


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "file [1].csv"

    def load(content, x=None, y=None, weights=None, **hints):
        path.unlink(missing_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        (data,) = read(path, x, y, weights, Hints(**hints))
        return data

    return load
