"""What Paradox's games call each language."""

from collections.abc import Mapping

from cotton.formats.paths import spell
from cotton.locales import scripts

_CHINESE = {True: "trad_chinese", False: "simp_chinese"}


def language_of(locale: str, names: Mapping[str, str]) -> str:
    """The name after `l_`. The games have one Spanish and one Portuguese."""
    language = locale.split("-")[0]
    if locale in names:
        return names[locale].removeprefix("l_")
    if language == "zh":
        return _CHINESE["Bopo" in scripts(locale)]
    return "braz_por" if language == "pt" else spell(language, "english")
