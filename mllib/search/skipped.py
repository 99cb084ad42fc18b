"""Notice when a sum skips NaN, as pandas' sums do, and so hides an impossible point.

The result gives no sign of it, and neither do NumPy's flags, which SciPy and pandas suppress. So
while the search runs, these sums also count what they skip. What they return is unchanged.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np


class SkippedTerms:
    """Inside a `with` block, `count` goes up by one for each NaN that is left out of a sum."""

    def __init__(self, module: str) -> None:
        """`module` is the function's; it, or the notebook, may say `from numpy import nansum`."""
        homes = dict.fromkeys(map(sys.modules.get, ("numpy", "__main__", module)))
        self._homes = [home for home in homes if getattr(home, "nansum", None) is np.nansum]
        self.count, self.is_used = 0, False
        self._originals: list[tuple[Any, str, Any]] = []

    def __enter__(self) -> None:
        sums: list[tuple[Any, str]] = [(home, "nansum") for home in self._homes]
        if pandas := sys.modules.get("pandas"):
            groups = pandas.api.typing.SeriesGroupBy
            sums += [(kind, "sum") for kind in (pandas.Series, pandas.DataFrame, groups)]
            sums.append((pandas.Series, "mean"))
        self._originals = [(owner, name, getattr(owner, name)) for owner, name in sums]
        for owner, name, add_up in self._originals:
            setattr(owner, name, self._counting(add_up))

    def __exit__(self, *_: object) -> None:
        while self._originals:
            setattr(*self._originals.pop())

    def _counting(self, add_up: Callable[..., Any]) -> Callable[..., Any]:
        def counted(terms: Any, *args: Any, **options: Any) -> Any:
            values = np.asarray(
                vars(terms).get("obj", terms) if hasattr(terms, "ngroups") else terms
            )
            self.is_used = True
            if values.dtype.kind == "f":
                self.count += int(np.count_nonzero(np.isnan(values)))
            return add_up(terms, *args, **options)

        return counted
