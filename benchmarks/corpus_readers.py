"""Readers that share no code with Cotton's, for corpus_formats.py."""

import ast
import csv
import io
import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import javaproperties
import json5
import openpyxl
import openstep_plist
import polib
from fluent.syntax import FluentParser
from lxml import etree
from openpyxl.utils.escape import unescape
from ruamel.yaml import YAML

# Every value of a file, translatable or not, by its place.
Values = dict[Any, Any]


def po_values(data: bytes) -> Values:
    catalogue = polib.pofile(data.decode("utf-8-sig"))
    values: Values = {"header": catalogue.metadata}
    for index, entry in enumerate(catalogue):
        flags = [flag for flag in entry.flags if flag != "fuzzy"]
        values[index] = (entry.msgctxt, entry.msgid, entry.comment, entry.tcomment, entry.occurrences, flags)
        values |= {(index, form): text for form, text in (entry.msgstr_plural or {0: entry.msgstr}).items()}
    return values


def csv_values(data: bytes) -> Values:
    rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return {
        (number, column): cell for number, row in enumerate(rows) for column, cell in enumerate(row) if cell
    }


def xlsx_values(data: bytes) -> Values:
    cells = (cell for sheet in openpyxl.load_workbook(io.BytesIO(data)) for row in sheet for cell in row)
    return {(cell.parent.title, cell.coordinate): unescape(str(cell.value)) for cell in cells if cell.value}


def leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for name, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(member, (*path, name))
    else:
        yield path, value


def json_values(data: bytes) -> Values:
    text = data.decode("utf-8-sig")
    try:
        return dict(leaves(json.loads(text)))
    except ValueError:
        return dict(leaves(json5.loads(text)))


def properties_values(data: bytes) -> Values:
    return dict(javaproperties.loads(data.decode("utf-8-sig")))


def fluent_values(data: bytes) -> Values:
    values: Values = {}
    for entry in FluentParser(with_spans=False).parse(data.decode("utf-8-sig")).body:
        if not hasattr(entry, "id"):
            values[len(values)] = entry.to_json()
        for part in (entry, *entry.attributes) if hasattr(entry, "id") else ():
            values[entry.id.name, part.id.name] = part.value and json.dumps(part.value.to_json())
    return values


def fluent_pattern(text: str) -> str:
    block = "".join(f"\n    {line}" for line in text.split("\n"))
    return str(fluent_values(f"key ={block}".encode())["key", "key"])


def xliff_values(data: bytes) -> Values:
    def content(element: Any) -> str:
        text = element.text or ""
        for child in element:
            name, id = etree.QName(child).localname, child.get("id")
            text += (
                f'<{name} id="{id}">{content(child)}</{name}>'
                if name in ("g", "pc")
                else f'<{name} id="{id}"/>'
            )
            text += child.tail or ""
        return str(text)

    root = etree.fromstring(data)
    values: Values = {}
    for index, source in enumerate(root.iter("{*}source")):
        target = source.getparent().find("{*}target")
        values[index] = (
            content(source),
            [dict(parent.attrib).get("id") for parent in source.iterancestors()],
        )
        values[index, "target"] = "" if target is None else content(target)
    return values | {"notes": [note.text for note in root.iter("{*}note")]}


def renpy_values(data: bytes) -> Values:
    """No library reads these files, so this takes each line apart with Python's own string syntax."""
    values: Values = {}
    for number, line in enumerate(data.decode("utf-8-sig").splitlines()):
        match = re.fullmatch(r'(\s+(?!old )[\w ]*)(".*")(.*)', line)
        values[number] = (match[1], match[3]) if match else line
        if match:
            values[number, "text"] = ast.literal_eval(re.sub(r"(\\\\)|\\( )", r"\1\2", match[2]))
    return values


def yaml_values(data: bytes) -> Values:
    return dict(leaves(YAML(typ="safe", pure=True).load(data)))


def strings_values(data: bytes) -> Values:
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    return dict(openstep_plist.loads(f"{{{text}\n}}"))


def resx_values(data: bytes) -> Values:
    return {
        (item.tag, item.get("name"), part.tag): part.text
        for item in ElementTree.fromstring(data)
        for part in item
    }


def paradox_values(data: bytes) -> Values:
    """No library reads these files. The game takes a text from the line's first quote to its last."""
    header, *lines = (line.strip() for line in data.decode("utf-8-sig").splitlines())
    pairs = (line for line in lines if '"' in line and not line.startswith("#"))
    texts = {line.partition(":")[0]: line[line.index('"') + 1 : line.rindex('"')] for line in pairs}
    return {"first line": header, "mark": data[:3], **texts}


def android_values(data: bytes) -> Values:
    """The resources as Android's compiler decodes them."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "values").mkdir()
        Path(folder, "values/strings.xml").write_bytes(data)
        for arguments in ("compile values/strings.xml -o .", "dump apc values_strings.arsc.flat"):
            run = subprocess.run(["aapt2", *arguments.split()], cwd=folder, capture_output=True, check=True)
    values: Values = {}
    for resource in run.stdout.decode().split("      resource 0x")[1:]:
        name, body = re.sub(r"\n    type .*", "", resource).split(maxsplit=2)[1:]
        if name.startswith("plurals/"):
            forms = re.findall(r'^ {10}(\w+)="(.*?)"$(?=\n {10}\w+="|\s*\Z)', body, re.DOTALL | re.MULTILINE)
            values |= {(name, form): text.replace("\n" + " " * 10, "\n") for form, text in forms}
        else:
            values[name] = body.partition('"')[2].rpartition('"')[0].replace("\n" + " " * 8, "\n")
    return values


def without_tags(text: str) -> str:
    """aapt2 lists a string's styles apart from its text."""
    return re.sub(r"</?\w[^<>]*>", "", text)


def rpgmaker_values(data: bytes) -> Values:
    """A window's rows are one value. A branch's label is blank while it agrees with its choice."""

    def joined(record: dict[str, Any]) -> dict[str, Any]:
        commands: list[Any] = []
        choices: dict[int, list[str]] = {}
        for command in record["list"] if isinstance(record.get("list"), list) else ():
            code, parameters = command["code"], command.get("parameters")
            if code == 102:
                choices[command["indent"]] = parameters[0]
            elif code == 402 and choices[command["indent"]][parameters[0] :][:1] == parameters[1:]:
                parameters[1] = ""
            if code in (401, 405) and commands[-1]["code"] == code:
                commands[-1]["parameters"][0] += "\n" + parameters[0]
            else:
                commands.append(command)
        return record | {"list": commands} if commands else record

    return dict(leaves(json.loads(data, object_hook=joined)))


def without_spaces(text: str) -> str:
    """An RPG Maker message is wrapped to its window."""
    return "".join(text.split())


READERS: dict[str, Callable[[bytes], Values]] = {
    "po": po_values,
    "csv": csv_values,
    "xlsx": xlsx_values,
    "json": json_values,
    "properties": properties_values,
    "fluent": fluent_values,
    "xliff": xliff_values,
    "renpy": renpy_values,
    "yaml": yaml_values,
    "apple-strings": strings_values,
    "apple-xcstrings": json_values,
    "resx": resx_values,
    "paradox": paradox_values,
    "android": android_values,
    "rpgmaker": rpgmaker_values,
}
