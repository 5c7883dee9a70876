"""Tells a line's markup from its prose."""

from cotton.markup.inference import infer
from cotton.markup.line import MarkedText, parse, tokenize
from cotton.markup.profiles import describe, profile
from cotton.markup.scanner import Profile
from cotton.markup.tokens import Token

__all__ = ["MarkedText", "Profile", "Token", "describe", "infer", "parse", "profile", "tokenize"]
