"""Who may use the review app."""
