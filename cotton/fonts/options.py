"""The keys of cotton.toml that say how a file's text is drawn."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from cotton.errors import InputError
from cotton.fonts.box import Box
from cotton.fonts.font import Font
from cotton.locales import closest, normalize, scripts

DEFAULT = "default"

Value = TypeVar("Value")


def _by_locale(given: Any) -> Any:
    """One value serves every locale."""
    if not isinstance(given, dict):
        return {DEFAULT: given}
    try:
        return {key if key == DEFAULT else normalize(key): value for key, value in given.items()}
    except InputError as error:
        raise ValueError(f"{error.problem}; use `{DEFAULT}`, or a code such as ja or zh-Hant") from None


def _listed(given: Any) -> Any:
    return ([given] if given else []) if isinstance(given, str) else given


_Files = Annotated[tuple[Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$")], ...], BeforeValidator(_listed)]
_Size = Annotated[float, Field(gt=0, le=10_000)]
_Limit = Annotated[int, Field(ge=0, le=1_000_000)]


class FontOptions(BaseModel):
    """Validating a file's stored options as this class picks out these keys."""

    model_config = ConfigDict(frozen=True)

    # For each locale, the font's file and then those of its fallbacks.
    font: Annotated[dict[str, _Files], BeforeValidator(_by_locale)] = Field(default_factory=dict)
    font_size: Annotated[dict[str, _Size], BeforeValidator(_by_locale)] = Field(default_factory=dict)
    # For the lines that have no limit of their own. 0 means none.
    max_width: _Limit | None = None
    max_lines: _Limit | None = None

    @property
    def font_files(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.font.values() for name in names))

    def box(
        self,
        fonts: Mapping[str, Font],
        locale: str,
        max_width: int | None = None,
        max_lines: int | None = None,
    ) -> Box | None:
        """The box of a line with these limits of its own. `fonts` has each of `font_files`."""
        if not (self.font or self.max_width or self.max_lines):
            return None
        chosen = tuple(fonts[name] for name in _for_locale(self.font, locale) or ())
        size = _for_locale(self.font_size, locale)
        return Box(chosen, size, max_width or self.max_width, max_lines or self.max_lines)


def without_fonts(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if key not in FontOptions.model_fields}


def _for_locale(values: Mapping[str, Value], locale: str) -> Value | None:
    """`pt` also serves pt-BR, and `zh-Hant` zh-HK."""
    language, named = locale.split("-")[0], [key for key in values if key != DEFAULT]
    with_script = [key for key in named if re.fullmatch(rf"{language}-[A-Z][a-z]{{3}}", key)]
    same_script = (key for key in with_script if scripts(key) == scripts(locale))
    return values.get(closest(locale, named) or next(same_script, language), values.get(DEFAULT))
