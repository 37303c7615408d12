"""`ManyFits`: a `Fit` for each slice of an array or each group of rows, and one of them by itself."""

from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy as np

from slr_sym.numeric.columns import Array, DataColumn, DataError, ValueKind
from slr_sym.numeric.diagnostics import Diagnostics, diagnose_groups
from slr_sym.numeric.group_keys import Keys, read_keys
from slr_sym.numeric.grouping import Groups
from slr_sym.numeric.intervals import Value
from slr_sym.numeric.labels import common_axes
from slr_sym.numeric.result import Fit
from slr_sym.numeric.variables import Variables


class ManyFits(Fit):
    """Each attribute is an array, with a value for each fit. `fits[k]` is one fit, and a loop gives each."""

    __slots__ = ()

    @property
    def groups(self) -> Any:
        """The sorted keys of `by`, in the order of the fits. None for the slices of an array."""
        return self._variables.groups

    def __len__(self) -> int:
        return int(self.slope.size)

    def __iter__(self) -> Iterator[Fit]:
        return map(self._one, range(len(self)))

    def __getitem__(self, key: Any) -> Fit:
        """The fit of the group with this key. An integer is a position, unless the keys are numbers."""
        groups = self.groups
        if groups is None:
            index = key if isinstance(key, tuple) else (key,)
            if len(index) != self.slope.ndim or not all(isinstance(k, int | np.integer) for k in index):
                raise IndexError(f"give an integer for each axis of the fits' shape, {self.slope.shape}")
            self.slope[index]  # which raises if it is out of range
            return self._one(int(np.ravel_multi_index(index, self.slope.shape, mode="wrap")))
        has_numbers = (
            len(groups) > 0 and isinstance(groups[0], Number | np.bool_) and groups.dtype.kind != "m"
        )
        if isinstance(key, int | np.integer) and not has_numbers:
            return self._one(range(len(self))[key])
        (at,) = self._places(np.fromiter([key], object))
        if at < 0:
            raise KeyError(f"no group has the key {key!r}: fits.groups holds the keys")
        return self._one(int(at))

    def __contains__(self, key: Any) -> bool:
        return self.groups is not None and bool(self._places(np.fromiter([key], object))[0] >= 0)

    def predict(self, x0: Any, *, by: Any = None) -> Value:
        """Each fit's value at x0. With `by`, a key for each point, it is the value of that point's group."""
        if by is None:
            return super().predict(x0)
        return self._for_rows(by, x=x0).predict(x0).ravel()

    def residuals(self, x: Any, y: Any, *, by: Any = None) -> Value:
        """y less the fitted value at x. Groups need `by`, the key of each row."""
        if by is None and self.groups is None:
            return super().residuals(x, y)
        return self._for_rows(by, x=x, y=y).residuals(x, y).ravel()

    def diagnostics(
        self, x: Any, y: Any, *, weights: Any = None, sigma: Any = None, by: Any = None
    ) -> Diagnostics:
        """As for one fit, with each row judged in its own. Groups need `by`, the key of each row."""
        if by is None and self.groups is None:
            return super().diagnostics(x, y, weights=weights, sigma=sigma)
        keys, places = self._keyed(by)
        return diagnose_groups(
            self, self._kind, Groups(self._fitted_rows(x, y, weights, sigma, 0), keys), places
        )

    def as_dict(self, level: float = 0.95) -> dict[str, Value]:
        """A table, ready for a data frame: each value is a flat array, with one entry for each fit.

        An interval is two, such as `slope_ci_low` and `slope_ci_high`. The keys of `by` are `group`.
        """
        table = {} if self.groups is None else {"group": self.groups}
        for name, value in super().as_dict(level).items():
            if isinstance(value, tuple):
                table |= {f"{name}_low": np.ravel(value[0]), f"{name}_high": np.ravel(value[1])}
            else:
                table[name] = np.ravel(value)
        return table

    def __repr__(self) -> str:
        where = f"in an array of shape {self.slope.shape}" if self.groups is None else "one for each group"
        return f"<Fit: {self.slope.size:,} lines, {where}>"

    def _one(self, at: int) -> Fit:
        def own(values: Any) -> Any:
            return values.flat[at].item() if np.ndim(values) else values

        old = self._variables
        kinds = ValueKind(own(old.x_kind)), ValueKind(own(old.y_kind))
        robust = self._robust and self._robust.map(own)
        record = tuple(map(own, self._record))
        return Fit(
            record,
            self._kind,
            Variables(old.x, old.y, *kinds),
            own(self._rows),
            self._exact.get(at),
            robust=robust,
        )

    def _places(self, keys: Array) -> Array:
        """Each key's place among the groups, or -1."""
        groups = self.groups
        try:
            if keys.dtype == object and groups.dtype != object:  # or NumPy would convert all the groups
                keys = np.array(keys.tolist(), groups.dtype.kind if groups.dtype.kind in "mM" else None)
            places = np.minimum(np.searchsorted(groups, keys), len(groups) - 1)
            return np.where(groups[places] == keys, places, -1)
        except (TypeError, ValueError, IndexError):  # a key of another type
            return np.full(len(keys), -1)

    def _keyed(self, by: Any) -> tuple[Keys, Array]:
        """Further rows' keys, and the place of each distinct one among the groups."""
        if self.groups is None:
            raise DataError("by= is for fits that were made with by=")
        if by is None:
            raise DataError("these fits are of groups, so give each row's key too, as by=")
        keys = read_keys(by, omit=True)
        places = self._places(keys.groups)
        for unknown in keys.groups[places < 0][:1].tolist():
            raise DataError(f"no group has the key {unknown!r}")
        return keys, places

    def _for_rows(self, by: Any, **given: Any) -> "_RowFits":
        keys, places = self._keyed(by)
        columns = dict(zip(given, self._variables.read(given, ()), strict=True))
        if any(column.shape != keys.codes.shape for column in columns.values()):
            raise DataError(f"by has {len(keys.codes)} keys, so x needs one value for each")
        common_axes(columns, keys.axes, "by")
        record = _Taken(self._record, np.append(places, -1)[keys.ranks][keys.codes])
        return _RowFits(record, self._kind, self._variables, 0, {})


class _Taken(dict[int, Array]):
    """A record with the fit of each row's group, and NaN for a row that has none."""

    def __init__(self, record: Any, places: Array) -> None:
        self._record, self._places = record, places

    def __missing__(self, at: int) -> Array:
        self[at] = np.append(self._record[at], np.nan)[self._places]
        return self[at]


class _RowFits(Fit):
    """A fit for each row, which takes one point."""

    __slots__ = ()

    def _points(self, **given: Any) -> list[DataColumn]:
        return [column.map(lambda array: array[:, None]) for column in self._variables.read(given, ())]
