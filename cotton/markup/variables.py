"""The syntaxes that put values into a line."""

import re

from cotton.markup import selects
from cotton.markup.scanner import NEXT, Rule, Syntax

# Between brackets, these words are variables and those are stage directions.
COMMON_NAMES = "(?:name|player|playername|count|amount|number|item|value|target|user|hero|level|key)"
DIRECTIONS = (
    "(?i:(?:sigh|laugh|chuckle|cough|gasp|groan|grunt|whisper|shout|scream|sob|sniff|yawn|nod|shrug|smile|grin)"
    "(?:s|ing)|sigh|silence|laughter|beat|aside)"
)
# Some credits mark a heading so: $LEVEL DESIGN.
HEADING = re.compile(r"\$[A-Z]++(?:[ ,&/'-]++[A-Z]++)*+:?")
_STRAY_BRACE = Rule(r"[{}]", "broken", "this brace belongs to no placeholder; copy each placeholder exactly")
# In "50%ige" or "10%-os" the sign is prose.
_PERCENT = r"(?:(?<![0-9])%|%(?![-+]?[^\W\d_]{2}))"
_CONVERSION = (
    r"(?:\d++\$|\(\w++\))?[-+0#,]*+(?:\d++|\*)?(?:\.(?:\d++|\*))?(?:hh|h|ll|l|z|j|q)?[diufFeEgGxXoscp@]"
)
PRINTF_ARGUMENT = _PERCENT + _CONVERSION
DATE_FIELD = _PERCENT + r"[-_0^]?[aAbBHIlmMSyYjkZ](?![a-z])"
BRACE_FIELD = r"\{(?:[\w.\[\]$#@-]++(?: [\w.]++)*+)?(?:![rsa])?(?:,\s*+-?\d++)?(?::[^{}\n]*+)?\}"


def _printf_name(text: str) -> str:
    """`%s %d` and `%2$d %1$s` take the same arguments, so a name is a position and a type."""
    parts = re.fullmatch(r"%(\d+\$|\(\w+\))?[-+0#,]*\d*(.+)", text)
    assert parts
    return f"%{parts[1] or NEXT + '$'}{parts[2].replace('i', 'd')}"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _argument_name(text: str) -> str:
    """A locale may choose its own style for a number or date, but not another type."""
    name, *rest = _squeezed(text)[1:-1].split(",")
    return f"{{{name}, {rest[0]}}}" if rest and rest[0] != "number" else f"{{{name}}}"


PRINTF_RULES = (
    Rule("%%", "escape", "%", family="printf"),
    Rule(PRINTF_ARGUMENT, "placeholder", _printf_name, family="printf"),
    Rule(DATE_FIELD, "doubtful", family="date"),
    Rule("%", "stray", "write a percent sign as %%", family="printf"),
)
_ARGUMENT = Rule(
    r"\{\s*+[\w.-]++\s*+(?:,\s*+(?:number|date|time|duration|spellout|ordinal)\s*+(?:,[^{}]*+)?)?\}",
    "placeholder",
    _argument_name,
)

PRINTF = Syntax(
    "printf",
    "%",
    PRINTF_RULES,
    "Keep %s, %d and the like. To reorder them, number them all: %2$d %1$s. "
    "In a line that has them, write a percent sign as %%.",
)
JAVA = Syntax(
    "java",
    "%{'",
    (
        Rule("%n", "break"),
        *PRINTF_RULES,
        Rule(selects.CHOICE_HEAD, "syntax", outline=selects.choice),
        Rule(r"(?=\{\d)" + _ARGUMENT.pattern, "placeholder", _argument_name, family="messageformat"),
        Rule("''", "escape", "'", family="messageformat"),
        Rule("'", "stray", "write an apostrophe as ’ or ''", family="messageformat"),
    ),
    PRINTF.advice + " Keep {0} and {1,number}; in a line that has them, write an apostrophe as ’.",
)
LUA = Syntax("lua", "", (), "Lua cannot number its placeholders: keep %s and %d in the source's order.")
MESSAGE_FORMAT = Syntax("messageformat", "", (), "A lone ' hides the placeholders after it.")
PERCENT = Syntax(
    "percent",
    "%",
    (
        Rule(r"%[A-Za-z_][A-Za-z0-9_.]++%|%\{\w++\}", "placeholder"),
        Rule(r"(?<![0-9])%L?[1-9](?![0-9$]|\.?\d*+[dfs]\b)", "placeholder"),
    ),
    "Keep %name%, %{name} and %1 unchanged.",
)
BRACES = Syntax(
    "braces",
    "{}",
    (
        Rule(r"\{\{|\}\}", "escape", lambda text: text[0]),
        Rule(BRACE_FIELD, "placeholder"),
        Rule(r"\{ *+[^{}\s|/]++ *+\}", "placeholder"),
        _STRAY_BRACE,
    ),
    "Keep {name} and {0} unchanged, including the name inside.",
)
I18NEXT = Syntax(
    "i18next",
    "{}$[",
    (
        Rule(r"\{\{\{[^{}]++\}\}\}|\{\{[^{}]++\}\}", "placeholder", _squeezed),
        Rule(r"\$t\([^()$]*+\)", "placeholder", _squeezed),
        Rule(r"\[\[[가-힣]{1,4}\]\]", "optional"),
        Rule(r"\{\{|\}\}", "broken", "write each placeholder as {{name}}, with both pairs of braces"),
    ),
    "Keep {{name}}, {{name, format}} and $t(key) unchanged, including the name inside.",
)
ICU = Syntax(
    "icu",
    "{}'",
    (
        Rule(selects.ICU_HEAD, "syntax", outline=selects.icu),
        _ARGUMENT,
        Rule("'[{}#]'|''", "escape", lambda text: text[1]),
        Rule(r"'(?=\{)", "broken", "an apostrophe before { turns the placeholder into text; write ’"),
        _STRAY_BRACE,
    ),
    "ICU MessageFormat: keep {name}. In {n, plural, one {...} other {...}} and select, translate only the "
    "branches' text, keep # and the keywords, and give a plural the target language's CLDR categories. "
    "Write ’ rather than ' before a brace.",
    own_value="#",
)
SMART = Syntax(
    "smart",
    "{}\\",
    (
        Rule(r"\\[{}|:]", "escape", lambda text: text[1]),
        Rule(selects.SMART_HEAD, "syntax", outline=selects.smart),
        Rule(BRACE_FIELD, "placeholder"),
        _STRAY_BRACE,
    ),
    "Smart Strings: keep {name} and {}. In {n:plural:coin|coins} or {x:choose(a|b):...|...} translate only "
    "the texts between the bars; a plural has one text for each CLDR category of the target, in CLDR order.",
    own_value="{}",
)
UNREAL = Syntax(
    "unreal",
    "{}`|<",
    (
        Rule(r"`[{}`|]", "escape", lambda text: text[1]),
        Rule(selects.UNREAL_HEAD, "syntax", outline=selects.unreal),
        Rule(r"\{[^{}\n]++\}", "placeholder"),
        Rule(r"(?<=\})\|hpp\([^(),]*+,[^(),]*+\)", "optional"),
        Rule(r"(?<=\})\|\w++\(", "broken", "the modifier must be plural, ordinal, gender or hpp"),
        Rule(r"</>", "close", ""),
        Rule(r'<[\w.-]++(?:\s++[\w.-]++="[^"<]*+")*+\s*+/>', "code"),
        Rule(r'<[\w.-]++(?:\s++[\w.-]++="[^"<]*+")*+>(?=[^<]*+</>)', "open"),
        _STRAY_BRACE,
    ),
    "Unreal: keep {Name}, <Style>...</> and <img/>. In {N}|plural(one=...,other=...) translate only the "
    "values, with exactly the target's CLDR categories; quote a value that has a comma. "
    "Korean may add {X}|hpp(은,는).",
)
FLUENT = Syntax(
    "fluent",
    "{}",
    (
        Rule(r'\{\s*+"(?:[^"\\\n]|\\.){0,200}+"\s*+\}', "escape", lambda text: text.strip("{} \n")[1:-1]),
        Rule(selects.FLUENT_HEAD, "syntax", outline=selects.fluent),
        Rule(r"\{\s*+[$-]?[\w.-]++\s*+(?:\([^{}]*+)?\}", "placeholder", selects.fluent_name),
        _STRAY_BRACE,
    ),
    "Fluent: keep { $name }, { -term } and { FUNCTION() }. In a select, keep each variant on its own line "
    "and one *[default], translate only the variants' text, and give a plural the target's CLDR categories. "
    "No other line may start with [, * or a full stop.",
)
DOLLAR = Syntax(
    "dollar",
    "$",
    (
        Rule(
            r"\$\{[^{}$]++\}|\$[A-Za-z_][A-Za-z0-9_]*+(?:\.[a-z_][a-z0-9_]*+)*+(?:(?:\|\w++)?\$(?![A-Za-z_]))?",
            "placeholder",
        ),
    ),
    "Keep $name, ${name} and $NAME$ unchanged.",
)
BRACKETS = Syntax(
    "brackets",
    "[",
    (Rule(rf"\[(?!{DIRECTIONS}\])[A-Za-z0-9_][A-Za-z0-9_.:!]*+\]", "placeholder"),),
    "Keep [name] unchanged, including the name inside.",
)
