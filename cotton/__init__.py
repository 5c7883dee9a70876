"""Cotton's library: contracts and rules that run without a server."""

from cotton.aliases.importer import install

install()
