"""A game's terms: read from a file, and found in its lines."""

from cotton.glossary.matching import Glossary
from cotton.glossary.reading import read_glossary

__all__ = ["Glossary", "read_glossary"]
