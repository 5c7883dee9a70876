from tests.support.engine import engine, idle_engine

__all__ = ["engine", "idle_engine"]
