"""Which strings of a YAML file are text: as in JSON, and with Rails' plurals."""

from cotton.formats.json.outline import Members, Outline, Plurals
from cotton.locales import CATEGORIES


class YamlOutline(Outline):
    def _with_plural_forms(self, members: Members) -> tuple[Members, Plurals]:
        """A plural is a mapping of forms: `coins: {one: ..., other: ...}`."""
        texts = {str(name): member.text or "" for name, member in members.items()}
        is_plural = "other" in texts and texts.keys() <= set(CATEGORIES) and all(texts.values())
        if not is_plural or not (len(texts) > 1 or "count" in texts["other"]):
            return super()._with_plural_forms(members)
        one = texts.get("one", texts["other"])
        return (
            {form: members.get(form, members["other"]) for form in CATEGORIES},
            {form: (form, texts["other"] if form == "one" else one) for form in CATEGORIES},
        )
