import pytest

from slr_sym.numeric import exact_sums


@pytest.fixture(params=["python", "compiled"])
def either_exact_path(request, monkeypatch):
    """Exact sums use Python's integers until compiled code pays, so each way is forced in turn."""
    monkeypatch.setattr(exact_sums, "_terms_before_compiling", 10**12 if request.param == "python" else -1)
