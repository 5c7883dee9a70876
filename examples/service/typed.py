"""Starts a batch with `cotton.client`."""

import asyncio
import sys
from decimal import Decimal

from cotton.client import BatchRequest, Cotton, Segment


async def main(project: str) -> None:
    cotton = await Cotton.connect()
    batch = await cotton.start(
        BatchRequest(
            project=project,
            source_locale="en-US",
            target_locales=["de", "fr"],
            segments=[Segment(key="event.title", text="The harvest fair opens in {days} days!")],
            budget_usd=Decimal(1),
        )
    )
    for line in (await batch.result()).lines:
        ships = line.state in ("translated", "approved") and not line.stale
        print(line.key, line.locale, line.state, line.translation if ships else "(not fit to ship)")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
