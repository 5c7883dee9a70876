"""Starts a batch with Temporal's own client and plain JSON, as a service in any language can."""

import asyncio
import os
import sys
from uuid import uuid4

from temporalio.client import Client


async def main(project: str) -> None:
    client = await Client.connect(os.environ["TEMPORAL_ADDRESS"])
    result = await client.execute_workflow(
        "TranslateBatch",
        {
            "project": project,
            "source_locale": "en-US",
            "target_locales": ["de", "fr"],
            "segments": [{"key": "event.title", "text": "The harvest fair opens in {days} days!"}],
            "budget_usd": 1,
        },
        id=f"fair-{uuid4()}",
        task_queue=os.environ.get("COTTON_TASK_QUEUE", "cotton"),
    )
    for line in result["lines"]:
        ships = line["state"] in ("translated", "approved") and not line["stale"]
        print(
            line["key"], line["locale"], line["state"], line["translation"] if ships else "(not fit to ship)"
        )


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
