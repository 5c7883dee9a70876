"""Lines that failed a turn gather, and go again in new packs that mix the old ones."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from cotton.engine.policy import MAX_PACK_BYTES

# Retries stop waiting for company once none has come for so many leases.
PATIENCE_LEASES = 4


@dataclass(frozen=True, slots=True)
class Retry:
    run_id: int
    locale: str
    # All else in which the lines of one request must agree.
    frame: str
    source_bytes: int
    overdue: bool = False


def regroup(gathered: Iterable[Retry], pack_size: int, growing: Container[str]) -> list[list[int]]:
    """The packs that go now, as run ids. One with room stays while more may come in its locale."""
    groups: dict[tuple[str, str], list[list[Retry]]] = {}
    for retry in gathered:
        packs = groups.setdefault((retry.locale, retry.frame), [])
        if not packs or not _has_room(packs[-1], pack_size, retry.source_bytes):
            packs.append([])
        packs[-1].append(retry)
    for (locale, _), packs in groups.items():
        last = packs[-1]
        if locale in growing and _has_room(last, pack_size, 0) and not all(one.overdue for one in last):
            packs.pop()
    return [[one.run_id for one in pack] for packs in groups.values() for pack in packs]


def _has_room(pack: list[Retry], pack_size: int, more_bytes: int) -> bool:
    return len(pack) < pack_size and sum(one.source_bytes for one in pack) + more_bytes <= MAX_PACK_BYTES
