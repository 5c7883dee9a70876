"""Editing and drafting a project's guidance without a checkout."""
