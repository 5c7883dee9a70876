"""The syntaxes of Paradox's games, Android and Apple's systems."""

from cotton.markup.scanner import Rule, Syntax

PARADOX = Syntax(
    "paradox",
    "$[§£¤#@",
    (
        Rule(r"\$\$|\[\[", "escape", lambda text: text[0]),
        Rule(r"\$[\w.@-]++(?:\|[^$\s]*+)?\$", "placeholder"),
        Rule(r"\[(?:[^\[\]\n]|\[[^\[\]\n]*+\])++\]", "placeholder"),
        Rule(r"£[A-Za-z0-9_]++(?:\|[A-Za-z0-9_]++)?£?|@[A-Za-z0-9_]++!|¤|@[A-Z]{3}\b", "code"),
        Rule(r"§[A-Za-z0-9!]|#!", "code"),
        Rule(r"#[A-Za-z_][\w;:,.]*+(?= )", "code"),
        Rule(r"[\[§]", "broken", "copy each [command] and each colour code, such as §Y, exactly"),
    ),
    "Paradox: keep $VARIABLE$, [Scope.Command], icons such as £gold£ and @gold!, and the codes §Y...§! and "
    "#P ...#! exactly, with the space after #P. Translate the words between the codes.",
)
ANDROID = Syntax(
    "android",
    "<",
    (Rule(r"<xliff:g\b[^<>]*+>[^<]*+</xliff:g>", "placeholder"),),
    "Keep each <xliff:g>...</xliff:g> exactly, with what it holds.",
)
APPLE = Syntax(
    "apple",
    "%^]",
    (
        Rule(r"%(?:\d++\$)?#@\w++@|%arg\b", "placeholder"),
        Rule(r"\^\[(?=[^\[\]]*+\]\(inflect)|\]\(inflect: ?true\)", "optional"),
    ),
    "Keep %#@name@ and %arg unchanged.",
)
