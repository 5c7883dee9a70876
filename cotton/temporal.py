"""Connecting to Temporal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from temporalio.api.common.v1 import Payload
from temporalio.client import Client
from temporalio.common import SearchAttributeKey
from temporalio.contrib.pydantic import PydanticPayloadConverter
from temporalio.converter import CompositePayloadConverter, DataConverter
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime

from cotton.errors import CottonError

# Keyword attributes by which an operator finds work in the Temporal UI.
SEARCH_ATTRIBUTES = ("CottonProject", "CottonLocale", "CottonState", "CottonReason")
PROJECT, LOCALE, STATE, REASON = map(SearchAttributeKey.for_keyword, SEARCH_ATTRIBUTES)

_ENCODINGS = PydanticPayloadConverter().converters.values()


@dataclass(frozen=True)
class Unreadable:
    """Stands for an argument that could not be decoded, so that its workflow can say so.

    The SDK would drop such a signal, and try such a workflow for ever.
    """


class _SharedConverter(CompositePayloadConverter):
    """The SDK makes a converter for each workflow, and its own would build every type's validator anew."""

    def __init__(self) -> None:
        super().__init__(*_ENCODINGS)

    def from_payloads(self, payloads: Sequence[Payload], type_hints: list[type] | None = None) -> list[Any]:
        try:
            return super().from_payloads(payloads, type_hints)
        except (KeyError, RuntimeError, ValueError):
            if any(hint is not Any for hint in type_hints or ()):
                raise
            return [Unreadable()] * len(payloads)


CONVERTER = DataConverter(payload_converter_class=_SharedConverter)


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
        return await Client.connect(**config, data_converter=CONVERTER, lazy=lazy, runtime=runtime)
    except (RuntimeError, ValueError) as error:
        raise CottonError(
            f"Cannot reach Temporal at {config['target_host']} ({error}). "
            "Check TEMPORAL_ADDRESS and that the server is up."
        ) from error
