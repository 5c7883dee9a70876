"""Which judgment made a run's line `translated`, as `cotton.engine.verdict.best` chooses it."""

# Of a run `r`: the turn whose text it left on its line.
KEPT_TURN = """(SELECT j.turn FROM judgments j WHERE j.run_id = r.id AND (j.passed OR j.flagged)
                ORDER BY j.passed DESC, j.mean DESC, j.turn DESC LIMIT 1)"""
