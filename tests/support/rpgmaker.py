"""Small RPG Maker data files."""

import json

SYSTEM = {
    "gameTitle": "Harbor Tales",
    "currencyUnit": "Gold",
    "locale": "en_US",
    "partyMembers": [1],
    "switches": ["", "Ferry paid"],
    "title1Name": "Old Castle",
    "terms": {"commands": ["Fight", None], "messages": {"obtainItem": "%1 found!"}},
}
ITEMS = [None, {"id": 1, "name": "Rope", "description": "It holds.", "note": "<Help: Ties a boat>"}]


def command(code, *parameters, indent=0):
    return {"code": code, "indent": indent, "parameters": list(parameters)}


def message(*rows, face="", name=None, indent=0):
    head = command(101, face, 0, 0, 2, *([] if name is None else [name]), indent=indent)
    return [head, *(command(401, row, indent=indent) for row in rows)]


def choices(*options):
    branches = ([command(402, n, one), command(0, indent=1)] for n, one in enumerate(options))
    return [command(102, list(options), 1, 0, 2, 0), *(one for two in branches for one in two), command(404)]


def map_of(*parts):
    commands = [one for part in parts for one in (part if isinstance(part, list) else [part])]
    event = {"id": 1, "name": "Keeper", "note": "", "pages": [{"list": [*commands, command(0)]}]}
    value = {"displayName": "", "tilesetId": 1, "data": [0, 7, 0], "events": [None, event]}
    return json.dumps(value, ensure_ascii=False).encode()


def commands_of(data):
    return json.loads(data)["events"][1]["pages"][0]["list"]


def windows(data):
    """The rows of each message."""
    found = []
    for one in commands_of(data):
        if one["code"] == 101:
            found.append([])
        elif one["code"] == 401:
            found[-1].append(one["parameters"][0])
    return found
