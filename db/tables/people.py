"""What people decided, and what Cotton last wrote into their files."""
