"""The embedded PostgreSQL and Temporal."""
