"""Starting a batch: `start` does it, and each `*_job` module has what is particular to one way of asking."""
