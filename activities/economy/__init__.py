"""`--economy`: a batch's calls go through the Message Batches API, ahead of its line workflows."""
