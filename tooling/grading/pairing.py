"""Pair off two lists of students, by the surest evidence first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence


class Pairing[Left, Right]:
    def __init__(self, left: Sequence[Left], right: Sequence[Right]) -> None:
        self.left, self.right = left, right
        self._found: dict[int, int] = {}

    def by(
        self,
        left_keys: Callable[[Left], Iterable[Hashable]],
        right_keys: Callable[[Right], Iterable[Hashable]],
        allowed: Callable[[Left, Right], object] = lambda left, right: True,
    ) -> None:
        """Pair those still single who share a key, unless either could go with another too."""
        taken = set(self._found.values())
        holders = defaultdict(list)
        for j, right in enumerate(self.right):
            for key in filter(None, right_keys(right)) if j not in taken else ():
                holders[key].append(j)
        possible = {
            (i, j)
            for i, left in enumerate(self.left)
            if i not in self._found
            for key in left_keys(left)
            for j in holders.get(key, ())
            if allowed(left, self.right[j])
        }
        lefts, rights = Counter(i for i, _ in possible), Counter(j for _, j in possible)
        self._found.update((i, j) for i, j in possible if lefts[i] == rights[j] == 1)

    def pairs(self) -> list[tuple[Left, Right | None]]:
        """Everyone on the left, with their partner if they have one."""
        partners = {i: self.right[j] for i, j in self._found.items()}
        return [(left, partners.get(i)) for i, left in enumerate(self.left)]
