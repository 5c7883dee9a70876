"""The syntaxes that style a line or give the engine commands."""

import html
import re

from cotton.markup import selects
from cotton.markup.scanner import Rule, Syntax
from cotton.markup.variables import COMMON_NAMES, PRINTF_RULES

ANGLE_PAIRS = (
    "a|b|i|u|s|p|em|strong|span|div|font|big|small|sub|sup|tt|code|pre|ul|ol|li|h[1-6]|center|color|size|"
    "material|align|allcaps|cspace|font-weight|gradient|indent|line-height|line-indent|link|lowercase|margin|"
    "mark|mspace|nobr|noparse|rotate|smallcaps|strikethrough|style|uppercase|voffset|width"
)
ANGLE_CODES = "sprite|quad|space|page|pos|alpha|img|hr"
BBCODE_PAIRS = (
    "b|i|u|s|p|code|center|left|right|fill|indent|url|hint|img|font|font_size|size|color|bgcolor|fgcolor|"
    "outline_size|outline_color|table|cell|ul|ol|list|quote|wave|shake|tornado|fade|rainbow|pulse|dropcap"
)
# Tags that change only how text looks.
STYLES = ("b", "i", "u", "em", "strong", "small", "big", "size", "color", "nobr")
_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"'‘’“”„«»]++)"""
ATTRIBUTES = rf"(?:={_VALUE})?(?:\s++[\w:-]++\s*+=\s*+{_VALUE})*+\s*+"
_XML_ATTRIBUTES = r"""(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+"""
_ENTITY = Rule(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#x[0-9A-Fa-f]{1,6});", "escape", html.unescape)
_BAD_TAG = "this tag is malformed; copy it from the source, with straight quotes and no added spaces"
# These attributes hold prose, which is translated.
_PROSE_ATTRIBUTE = re.compile(r"""\b(title|alt)=("[^"]*"|'[^']*')""")
_SIZE = re.compile(r"^([<{\[](?:size|font_size|k|cspace)=)[-+*]?[\d.]+%?")
# Stardew Valley numbers its first portraits and names them too.
_PORTRAITS = {"neutral": "$0", "h": "$1", "s": "$2", "u": "$3", "l": "$4", "a": "$5"}
# An event script has its speech in quotes, between commands: /pause 500/speak Orla "Hello."/end
_EVENT_COMMAND = (
    r'/[a-z][A-Za-z]++(?: (?:farmer|true|false|-?\d++|[A-Z]\w*+))++(?=/| ")|(?<=")/[a-z][A-Za-z]++\b'
    r"|(?<=\d)/end\b"
)


def tag_name(tag: str) -> str:
    """The name that pairs an opening tag with its closing tag."""
    if tag.startswith("<#"):
        return "color"
    found = re.search(r"[\w-]+", tag)
    return found[0].lower() if found else ""


def _tag(text: str) -> str:
    """Spacing, the kind of quote and a colour's letter case mean nothing. A locale may need another size."""
    text = " ".join(_PROSE_ATTRIBUTE.sub(r"\1", text).split()).replace("'", '"')
    text = re.sub(r" ?(=|/?>) ?", r"\1", text)
    text = re.sub(r"#[0-9A-Fa-f]{3,8}\b", lambda colour: colour[0].lower(), text)
    return _SIZE.sub(r"\1", text)


def _portrait(text: str) -> str:
    return _PORTRAITS.get(text[1:], text)


def _interpolation(text: str) -> str:
    """The flags that change letter case, and the one that translates a value, are the locale's choice."""
    return re.sub(r"!([a-z]+)\]$", lambda m: ("!" + re.sub("[ulct]", "", m[1])).rstrip("!") + "]", text)


UNITY = Syntax(
    "unity",
    "<&",
    (
        Rule(r"(?i:<br\s*+/?>)", "break"),
        Rule(r"</closeall>", "code"),
        Rule(rf"<(?i:{COMMON_NAMES}|[a-z]++_[a-z_]++)>(?![^<]*+</)", "placeholder"),
        Rule(rf"(?i:<(?:{ANGLE_CODES})(?![\w-]){ATTRIBUTES}/?>)|<[\w-]++{ATTRIBUTES}/>", "code", _tag),
        Rule(rf"(?i:<(?:{ANGLE_PAIRS}|\d++|#[0-9a-f]{{3,8}})(?![\w-]){ATTRIBUTES}>)", "open", _tag),
        Rule(rf"<[A-Za-z][A-Za-z0-9_-]*+(?!\s*+>){ATTRIBUTES}>", "open", _tag),
        Rule(r"</[A-Za-z0-9_-]*+>", "close", tag_name),
        Rule(r"<[A-Za-z][A-Za-z0-9_-]*+>", "doubtful"),
        Rule(
            rf"(?i:<\s*+/?\s*+(?:{ANGLE_PAIRS}|{ANGLE_CODES})(?:\s*+[=>]|\s++\w++=)|</)", "broken", _BAD_TAG
        ),
        _ENTITY,
    ),
    "Keep tags such as <b>...</b>, <color=red>...</color> and <sprite=1> exactly, around the matching words "
    "and properly nested.",
)
PANGO = Syntax(
    "pango",
    "<&",
    (
        Rule(rf"<(?:span|b|big|i|s|sub|sup|small|tt|u|a|markup){_XML_ATTRIBUTES}>", "open", _tag),
        Rule(r"</(?:span|b|big|i|s|sub|sup|small|tt|u|a|markup)\s*+>", "close", tag_name),
        Rule(r"<\s*+/?\s*+(?:span|b|big|i|s|sub|sup|small|tt|u)\b[^<>]*+>?", "broken", _BAD_TAG),
        _ENTITY,
        Rule("[<&]", "stray", "in a line with tags, write < as &lt; and & as &amp;"),
    ),
    "Keep tags such as <i>...</i> and <span color='red'>...</span> exactly, with straight quotes, properly "
    "nested. In a line with tags, write & as &amp; and < as &lt;.",
)
_WML_NAME = r"[A-Za-z0-9_]++(?:\[[\w$|.]*+\])?"
_HELP_TAGS = "ref|italic|bold|header|format|img|jump"
WESNOTH = Syntax(
    "wesnoth",
    "$<",
    (
        Rule(r"\$\((?:[^()]|\([^()]*+\)){0,200}+\)", "placeholder"),
        Rule(rf"\$(?!\d){_WML_NAME}(?:\.{_WML_NAME})*+\|?", "placeholder", lambda text: text.rstrip("|")),
        Rule(rf"<(?:{_HELP_TAGS})>(?:\s*+(?!text)\w++=(?:'[^'<]*+'|[^\s<]++))*+(?:\s*+text=)?", "open", _tag),
        Rule(rf"</(?:{_HELP_TAGS})>", "close", tag_name),
    ),
    "Keep $variable and $unit.name unchanged; write $variable| where a letter or digit follows. "
    "A prefix that ends in ^, such as female^, is a hint: leave it out of the translation.",
    prefix=r"[\w -]{1,60}\^",
)
BBCODE = Syntax(
    "bbcode",
    "[",
    (
        Rule(r"\[(?:br|break)\]", "break"),
        Rule(r"\[[lr]b\]", "escape", lambda text: "[" if text == "[lb]" else "]"),
        Rule(r"\[img\b[^\[\]]*+\][^\[\]]*+\[/img\]|\[url\][^\[\]]*+\[/url\]", "code"),
        Rule(rf"\[(?:{BBCODE_PAIRS})\]|\[[a-z_]++(?:=| \w++=)[^\[\]]*+\]", "open", _tag),
        Rule(r"\[/[a-z_]*+\]", "close", tag_name),
        Rule(rf"\[\s*+/?\s*+(?:{BBCODE_PAIRS})\s*+[\]=]|\[/", "broken", _BAD_TAG),
        Rule(r"\[[a-z0-9]++_[a-z0-9_]*+\](?![^\[]*+\[/[a-z]++_)", "code"),
        Rule(r"\[[a-z_]++\]", "doubtful"),
    ),
    "Keep tags such as [b]...[/b], [color=red]...[/color] and [ui_accept] exactly, properly nested.",
)
YARN = Syntax(
    "yarn",
    "[{}\\",
    (
        Rule(r"\\[\[\]{}:#<>/]", "escape", lambda text: text[1]),
        Rule(selects.YARN_HEAD, "syntax", outline=selects.yarn),
        Rule(r"\{[^{}]++\}", "placeholder"),
        Rule(r"\[/\]|\[\s*+\w[^\[\]]*/\s*+\]", "code"),
        Rule(r"\[\s*+/\s*+\w++\s*+\]", "close", tag_name),
        Rule(r"\[\s*+\w[^\[\]]*+\]", "open"),
        Rule(r"[\[{}]", "broken", "write a bracket or brace that is text with a backslash before it"),
    ),
    "Yarn: keep {0} and markup such as [wave]...[/wave]. Keep the ASCII colon after a speaker's name. "
    'In [plural value={0} one="..." other="..." /] and select, translate only the quoted texts, keep %, '
    "and give a plural the target's CLDR categories.",
    own_value="%",
)
RENPY = Syntax(
    "renpy",
    "{[%",
    (
        Rule(r"\{\{|\[\[", "escape", lambda text: text[0]),
        Rule(r"\{#[^{}]*+\}", "optional"),
        Rule(r"\{/?(?:rb|rt|art)\}", "optional"),
        Rule(r"\{(?:w|p|nw|fast|done|clear|space|vspace|image)(?:=[^{}]*+)?\}", "code"),
        Rule(r"\{/[a-z_]\w*+\}", "close", tag_name),
        Rule(r"\{\d*+(?::[^{}]*+)?\}", "placeholder"),
        Rule(r"\{(?:[A-Za-z_][A-Za-z0-9_:]*+(?:=[^{}]*+)?|=[^{}]++)\}", "open", _tag),
        Rule(r"\[(?:[^\[\]\n]|\[[^\[\]\n]*+\])++\]", "placeholder", _interpolation),
        Rule(
            r"\{(?:[^{}]{0,30}+\})?", "broken", "copy each tag exactly, with no spaces; write a plain { as {{"
        ),
        Rule(r"\[", "broken", "close each [variable]; write a plain [ as [["),
        *PRINTF_RULES,
    ),
    "Ren'Py: keep [variable] and tags such as {b}...{/b}, {w} and {size=+10} exactly, with no spaces inside, "
    "properly nested. Write a percent sign as %%, a plain [ as [[ and a plain { as {{. "
    "Only a menu choice or an interface text without %s takes a single %.",
)
UNFORMATTED = Syntax("unformatted", "", (), "A text that the game does not format shows each % as it is.")
RPGMAKER = Syntax(
    "rpgmaker",
    "\\%",
    (
        Rule(r"\\\\", "escape", "\\"),
        Rule(r"\\[VvNnPp]\[(?:\d++|\\[Vv]\[\d++\])\]|\\[Gg](?![a-z\[])", "placeholder", str.upper),
        Rule(r"\\[A-Za-z]{1,12}\[(?:[^\[\]]|\[\d++\])*+\]|\\[{}$^]", "code", str.upper),
        Rule(r"\\[.|!<>]", "code"),
        Rule(r"\\[A-Za-z]{1,3}(?=<)", "code"),
        Rule(r"(?<![0-9])%[1-9](?![0-9$])", "placeholder"),
    ),
    r"RPG Maker: keep codes such as \V[1], \N[2], \C[3], \I[64], \G, \., \| and %1 exactly.",
)
XLIFF = Syntax(
    "xliff",
    "<",
    (
        Rule(r'<(?:x|bx|ex|ph|bpt|ept|it|sc|ec|sm|em|cp) id="[^"<]*+"/>', "placeholder"),
        Rule(r'<(?:g|pc|mrk) id="[^"<]*+">', "open"),
        Rule(r"</(?:g|pc|mrk)>", "close", tag_name),
        Rule(r"<\s*+/?(?:x|bx|ex|ph|bpt|ept|it|sc|ec|sm|em|g|pc|mrk)\s++id\b[^<>]*+>?", "broken", _BAD_TAG),
    ),
    'Keep inline elements such as <x id="1"/>, <ph id="1"/> and <g id="2">...</g> exactly, properly nested.',
)
STARDEW = Syntax(
    "stardew",
    "#$@%^[}/",
    (
        Rule(r"#\$[be]#", "break"),
        Rule(r"#?\$(?:[qrpcd1]|query|action) [^#$\n]*+#", "code", lambda text: text.lstrip("#")),
        Rule(r"\$(?:[hsulak]|neutral|\d++)(?![a-z])", "code", _portrait, family="portrait"),
        Rule(r"\$\{|\}\$|\^", "optional"),
        Rule(
            r"@|%(?:adj|noun|place|spouse|name|firstnameletter|time|band|book|pet|farm|favorite|kid[12])",
            "placeholder",
        ),
        # A % before a sentence makes it narration.
        Rule(r"(?:\A|(?<=#))%(?![sd]\b|\d)", "code", family="narration"),
        Rule(_EVENT_COMMAND, "code"),
        Rule(r"\[\d[\d ]*+\]", "code"),
        Rule(r"#?\$", "broken", "copy each command, such as $h or #$b#, exactly"),
    ),
    "Stardew Valley: @ is the player's name. Keep $h, $1, #$b#, %farm and each command such as "
    "#$r -1 0 id# exactly, and translate the text between them. ^ parts a male from a female wording. "
    "Keep a % that starts a line. In an event script, translate only what is in quotes.",
)
ATCODES = Syntax(
    "atcodes",
    "@$}",
    (
        Rule(r"@[a-z]\{[^{}]*+\}", "code"),
        Rule(r"@\[\w++\]\{", "open"),
        Rule(r"\}", "close", ""),
        Rule(r"\$(?!t\()", "break"),
    ),
    "Keep commands such as @d{16} exactly. In @[STYLE]{text} translate only the text. $ starts a new page.",
)
SECTIONS = Syntax(
    "sections", "§", (Rule(r"§[A-Za-z0-9!]", "code"),), "Keep colour codes such as §a and §! exactly."
)
MNEMONICS = Syntax(
    "mnemonics",
    "&",
    (Rule(r"(?<!&)&(?=[^\W_])(?!\w{2,8};)", "doubtful"),),
    "An & directly before a letter marks a menu's access key. Put one before a letter of the translation, "
    "or add the source's key as (&F) in Chinese, Japanese and Korean.",
)
# The game's translators add styling of their own, so it is known to work.
RESTYLE = Syntax("restyle", "", (), "Add styling tags only where the target language needs them.")
GETTEXT = Syntax("gettext", "", (), "Start or end with a line break only where the source does.")
# Part of every profile.
PLAIN = Syntax(
    "plain",
    "\\\r\n_",
    (
        Rule(r"\r\n?|\n|_x000D_\n?", "break", "\n"),
        Rule(r"(?:\\r)?\\n", "break", "\\n"),
        Rule(r"""\\(?:[\\"'tr]|u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2})""", "escape", lambda text: text[-1]),
        Rule(r"\\", "stray", r"this backslash starts no escape; write \n with no space inside"),
    ),
    r"Keep line breaks as the source writes them: a real break stays real, and \n stays \n.",
)
