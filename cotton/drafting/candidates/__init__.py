"""The words and phrases of a script that may belong in its glossary."""

from cotton.drafting.candidates.ranking import Candidate, find_candidates

__all__ = ["Candidate", "find_candidates"]
