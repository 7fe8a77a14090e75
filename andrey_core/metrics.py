"""How far a graph is from the true one."""

from collections.abc import Hashable, Iterable, Sequence

import attrs


@attrs.frozen(kw_only=True)
class Scores:
    """``shd`` counts the missing, extra and reversed edges, each once.

    ``precision``, ``recall`` and ``f1`` are of arrows, so a reversed edge is wrong. ``link_f1``
    ignores direction. A share of nothing is 1.
    """

    shd: int
    missing: int
    extra: int
    reversed: int
    precision: float
    recall: float
    f1: float
    link_f1: float

    def __str__(self) -> str:
        return (
            f"SHD        {self.shd} ({self.missing} missing, {self.extra} extra, "
            f"{self.reversed} reversed)\n"
            f"Precision  {self.precision:.2f}\n"
            f"Recall     {self.recall:.2f}\n"
            f"F1         {self.f1:.2f}\n"
            f"Link F1    {self.link_f1:.2f}"
        )


def compare(found: Iterable[Sequence[Hashable]], true: Iterable[Sequence[Hashable]]) -> Scores:
    """Scores edges that each start (cause, effect), as those of ``oriented_edges()`` do."""
    found_arrows, true_arrows = ({tuple(edge[:2]) for edge in each} for each in (found, true))
    found_links, true_links = (set(map(frozenset, each)) for each in (found_arrows, true_arrows))
    wrong_links = set(map(frozenset, found_arrows ^ true_arrows))
    right = len(found_arrows & true_arrows)
    return Scores(
        shd=len(wrong_links),
        missing=len(true_links - found_links),
        extra=len(found_links - true_links),
        reversed=len(wrong_links & found_links & true_links),
        precision=_share(right, len(found_arrows)),
        recall=_share(right, len(true_arrows)),
        f1=_share(2 * right, len(found_arrows) + len(true_arrows)),
        link_f1=_share(2 * len(found_links & true_links), len(found_links) + len(true_links)),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0
