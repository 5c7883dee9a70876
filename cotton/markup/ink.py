"""The logic that stands within a line of Ink."""

from cotton.ink.line import InkSyntaxError, read_braces
from cotton.markup.scanner import Branch, Malformed, Outline, Rule, Syntax
from cotton.markup.tags import BBCODE_PAIRS


def _alternatives(text: str, start: int, limit: int) -> Outline:
    try:
        node = read_braces(text[:limit], start, choice=False)
    except InkSyntaxError as fault:
        raise Malformed(str(fault)) from None
    branches = [Branch("", one.start, one.end) for one in node.branches]
    # A value that is too intricate for the rule below has no text.
    branches = branches or [Branch("", node.end - 1, node.end - 1)]
    return Outline("select", node.code or "|", branches, node.end)


INK = Syntax(
    "ink",
    "{[]<-#\\",
    (
        Rule(r"\\\\n", "break"),
        Rule(rf"\\\[/?(?:{BBCODE_PAIRS})(?:=[^\[\]]*)?\\\]", "code"),
        Rule(r"\\.", "escape", lambda text: text[1]),
        Rule(
            r'\{(?![ \t]*+[!&~$])(?:[^{}|:"]|"[^"{|]*+")++\}',
            "placeholder",
            lambda text: f"{{{text[1:-1].strip()}}}",
        ),
        Rule(r"\{", "syntax", outline=_alternatives),
        # The check of Ink's syntax compares these, since their places matter as well as their number.
        Rule(rf"<>|(?:->|<-).*+|#[^\[\]]*+|\[(?!/?(?:{BBCODE_PAIRS})[\]=])|\]", "syntax"),
    ),
    "Ink: keep {name} exactly. In {condition:a|b}, {a|b}, {&a|b}, {!a|b} and {~a|b}, translate each branch, "
    "and keep the condition, the sign and the number of branches; words may move into the branches. "
    "A choice A[B]C is offered as AB and then printed as AC: translate all three parts so that both read "
    "well, and keep the one pair of brackets. Keep <>, -> diverts, #tags and calls such as {f(x)} in their "
    r"order. Add no line break. In text, write \{ \} \| \# \[ \] and /\/.",
)
