"""Files that arrive without a checkout: unpacking them, and telling which known file one continues."""
