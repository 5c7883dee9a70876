"""Claude: its client, tasks, prices and estimates. Nothing here knows Temporal or Postgres."""
