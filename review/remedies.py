"""Messages are written for the command line. A page has fields where that has flags."""

import re

from cotton.errors import InputError

_FLAG = re.compile(r"(?<![\w-])--[a-z]")
_IN_A_PAGE = {
    "Add it to the header, or name the columns, as in --columns key=id,text=English.": (
        "Add it to the header, or choose the columns."
    ),
    "Correct --columns: it takes headers, or positions such as #1.": "Choose the columns again.",
    "or choose with --columns": "or choose the columns",
    "Correct --from or --columns.": "Correct the source locale or the columns.",
    "Correct --from.": "Correct the source locale.",
    "correct --from": "correct the source locale",
    "name the source's language with --from": "choose another source locale",
    "or name its encoding with --encoding": "or choose its encoding",
    "say so with --encoding": "choose that encoding",
    "name the encoding of the escapes with --encoding": "choose the encoding of the escapes",
    "Give --encoding a name such as": "Choose one such as",
    "and drop --encoding": "and upload it again in that encoding",
    "as in --text-fields '*.description'": "as text fields such as *.description",
    "; commands take it from --project or cotton.toml": "",
    "Keep them apart with a template, such as --out 'translations/{locale}/{dir}/{name}'.": (
        "Leave one of them out."
    ),
    "Choose another --out, or pass --in-place to write translations into their source.": (
        "If that file is a translation and no script, leave it out."
    ),
    "Put {locale} in the --out template.": "Download one locale at a time.",
}
_NAMED_SOURCE = re.compile(r"Name its locale, as in --from ([\w-]+)\.")
_BUDGET = re.compile(r"Run `cotton resume --budget USD`.*")
# A sentence, which a full stop inside a name or a number does not end.
_SENTENCE = re.compile(r".+?(?:\.(?= |$)|$) ?", re.DOTALL)


def reworded(text: str) -> str:
    """For a message that also quotes the user's text, in which `--anything` must stay."""
    for flagged, plain in _IN_A_PAGE.items():
        text = text.replace(flagged, plain)
    text = _NAMED_SOURCE.sub(lambda found: f"Choose its source locale, such as {found[1]}.", text)
    text = text.replace(", such as LOCALE.", ".")
    return _BUDGET.sub("Give it a higher total.", text)


def without_flags(remedy: str) -> str:
    """A sentence that has no wording for a page is left out."""
    return "".join(one for one in _SENTENCE.findall(reworded(remedy)) if not _FLAG.search(one)).strip()


def explain(error: InputError) -> str:
    return str(
        InputError(error.problem, without_flags(error.remedy), file=error.file, place=error.place)
    ).strip()
