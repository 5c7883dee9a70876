"""A first glossary, cast sheet and synopsis, worked out from a script."""
