"""Cotton's library: contracts and rules that run without a server."""
