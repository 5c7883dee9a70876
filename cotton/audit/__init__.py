"""Judging anyone's translations: which lines are judged, and what the judge's reports come to."""
