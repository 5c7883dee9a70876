"""Audits: the judge's reports on anyone's translations, as an inquiry that ends in a scorecard."""
