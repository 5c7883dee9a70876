"""Connecting to Temporal."""

from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime

from cotton.errors import CottonError

# Keyword attributes by which an operator finds work in the Temporal UI.
SEARCH_ATTRIBUTES = ("CottonProject", "CottonLocale", "CottonState", "CottonReason")


async def connect(
    address: str | None = None, *, lazy: bool = False, runtime: Runtime | None = None
) -> Client:
    """A client under Temporal's usual settings for address, namespace, TLS and API key.

    Those settings describe one server, so they are left out for any other address, such as the embedded one.
    """
    config = ClientConfig.load_client_connect_config()
    if address is not None and address != config.get("target_host", "").strip():
        config = {}
    config["target_host"] = address or config.get("target_host", "")
    if not config["target_host"]:
        raise CottonError("No Temporal address is known. Set TEMPORAL_ADDRESS to its host and port.")
    try:
        return await Client.connect(
            **config, data_converter=pydantic_data_converter, lazy=lazy, runtime=runtime
        )
    except (RuntimeError, ValueError) as error:
        raise CottonError(
            f"Cannot reach Temporal at {config['target_host']} ({error}). "
            "Check TEMPORAL_ADDRESS and that the server is up."
        ) from error
