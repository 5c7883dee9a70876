"""A game's terms: read from a file, and found in its lines."""

from cotton.guidance.glossary.matching import Glossary
from cotton.guidance.glossary.reading import read_glossary

__all__ = ["Glossary", "read_glossary"]
