"""A small Ink story with most of the language in it, and translators for it."""

from cotton import formats
from cotton.entries import ReadOptions
from cotton.markup import parse, profile

MAIN = """\
INCLUDE parts/state.ink
INCLUDE parts/ferry.ink
# title: The Crossing
TODO: a better opening
-> quay

=== quay ===
Fog lies /* or mist? */ on the river. #mood:grey
Mira: You are late, {name}. // She is tired.
- (ask)
{&A gull cries.||The bell rings.}
* (fare) [Ask the fare] -> haggle ->
* {fare} "I will pay[."]," you say. #paid
  ~ coins -= 2
  You count out {coins > 1:some coins|a coin} and <>
  -> ferry
* {not fare} {coins > 0} Wait[] for the fog to lift.
  * * [Sit] You sit {once: down|again}.
  * * \\ {name} stands.
  - - Time passes{coins > 2:, slowly}.
+ [Leave]
  {ask > 2: You turn away. -> END}
- -> ask

= haggle
{ coins:
- 0: Odo: No coin, no crossing.
- else: It costs {spend(1)} of your {coins} coins.
}
{ stopping:
  - He spits.
  - He shrugs.
}
{ coins > 1:
  - You can afford it
  - You cannot
} <>.
->->
"""
STATE = """\
VAR name = "Tam"
VAR coins = 3
LIST moods = calm,
  (wary), angry

=== function spend(n) ===
~ coins -= n
~ return n
"""
FERRY = """\
=== ferry ===
step aboard. #speaker: Odo
>>> CAMERA: river
The water is {still and dark|rough}, and {coins > 0:you are glad -> landing|you row}.
<- gossip
* [Row on] -> landing
= gossip
* Listen #quiet [closely] to the oars. -> landing
= landing
The far bank [at last]. See http:\\/\\/example.org \\#1.
-> END
"""
STORY = {"main.ink": MAIN, "parts/state.ink": STATE, "parts/ferry.ink": FERRY}


def read(text, name="main.ink", **options):
    return formats.read(text.encode(), name, ReadOptions(**options))


def shouted(text):
    """The prose in capitals, and the markup as it is."""
    prose = parse(text, profile("ink")).prose
    return "".join(sign.upper() if sign == shown else sign for sign, shown in zip(text, prose, strict=True))


def export(document, translate):
    """`translate` gives a source text's translation, or None."""
    return document.render({"de": {one.key: translate(one.text) for one in document.entries}}).decode()
