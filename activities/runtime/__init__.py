"""What every activity stands on: its context, heartbeats, shared transactions and logs."""
