"""The servers that a command uses: the user's own, or an embedded PostgreSQL and Temporal."""

from stack.access import Servers, servers

__all__ = ["Servers", "servers"]
