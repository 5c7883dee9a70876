"""What a judge might report, for the tests of an audit's arithmetic."""

from cotton.audit.scorecard import Translation
from cotton.engine.verdict import GATES, Citation, Report


def report(*faults, score=9, accuracy=None, failing=()):
    """Each fault is a severity and a category, such as "major accuracy"."""
    findings = tuple(Citation("Tor", "Mend it.", *reversed(fault.split())) for fault in faults)
    scores = dict.fromkeys(("fluency", "voice", "terminology"), score) | {"accuracy": accuracy or score}
    return Report({gate: gate not in failing for gate in GATES}, scores, findings)


def judged(key, said, *, words=10, file="de.csv", speaker="", translation="Das Tor.", label=None):
    return Translation(file, key, "de", 2, speaker, "The gate.", translation, words, label), said
