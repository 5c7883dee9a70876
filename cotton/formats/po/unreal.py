"""What Unreal adds to a catalogue."""

from cotton.formats.po.syntax import read_messages
from cotton.formats.text import TextFile

_LOCATION = "SourceLocation:"


def source_locations(file: TextFile) -> dict[int, str]:
    """Where each message was gathered from, by the line that it starts on."""
    return {
        file.line(message.keywords_start): " ".join(
            sorted(remark for remark in message.remarks(".") if remark.startswith(_LOCATION))
        )
        for message in read_messages(file)
    }
