"""The real worker, which kills itself at a named point of a call once a file tells it to.

python -m tests.support.doomed_worker FILE, where FILE comes to hold one of POINTS.
"""

import asyncio
import os
import signal
import sys
from pathlib import Path

POINTS = ("before the call", "after the reply", "after the commit")


def main(orders):
    import worker
    from activities.packs import call
    from cotton.environment import Environment
    from cotton_model.claude import Claude

    def reach(point):
        if orders.exists() and orders.read_text() == point:
            # Only one worker may take the order.
            try:
                orders.unlink()
            except FileNotFoundError:
                return
            os.kill(os.getpid(), signal.SIGKILL)

    send, settle = Claude.send, call._settle

    async def doomed_send(*args):
        reach("before the call")
        answer = await send(*args)
        reach("after the reply")
        return answer

    async def doomed_settle(*args):
        batch = await settle(*args)
        reach("after the commit")
        return batch

    Claude.send, call._settle = doomed_send, doomed_settle
    asyncio.run(worker.serve(Environment()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
