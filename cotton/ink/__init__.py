"""The grammar of one line of Ink, which its format, its markup profile and its check share."""
