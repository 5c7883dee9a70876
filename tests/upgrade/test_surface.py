"""What the release offered is still offered: the surface may grow, and never shrink."""

from pathlib import Path

import pytest

from tests.upgrade import names, surface

RELEASE = Path(__file__).with_name("release")


def test_commands_settings_routes_and_workflows_only_grow():
    released = surface.parse((RELEASE / "surface.tsv").read_text(encoding="utf-8"))
    problems = surface.breaks(released, surface.surface())
    assert not problems, "\n".join(problems)


def test_every_released_name_is_imported_and_called_as_it_was():
    rows = names.parse((RELEASE / "names.tsv").read_text(encoding="utf-8"))
    problems = [f"{row[0]} {row[1]}: {why}" for row in rows if (why := names.broken(*row))]
    assert not problems, "\n".join(problems)


def test_a_lost_field_and_a_new_demand_are_breaks_but_growth_is_not():
    def of(required, **properties):
        return set(
            surface.fields(
                "body", {"type": "object", "required": required, "properties": properties}, sent=True
            )
        )

    released = of(["a"], a={}, b={})
    assert surface.breaks(released, of([], a={}, b={}, c={"required": ["d"]})) == []
    assert surface.breaks(released, of(["a", "c"], a={}, c={})) == ["body.b: lost exists", "body: needs c"]


def test_a_new_variant_may_need_a_field_but_a_released_one_may_not_gain_one():
    def union(**variants):
        options = [
            {"required": required, "properties": {"action": {"const": action}}}
            for action, required in variants.items()
        ]
        return set(
            surface.fields("body", {"oneOf": options, "discriminator": {"propertyName": "action"}}, sent=True)
        )

    released = union(keep=["a"])
    assert surface.breaks(released, union(keep=["a"], drop=["b"])) == []
    assert surface.breaks(released, union(keep=["a", "b"], drop=["b"])) == ["body: needs b if action is keep"]


@pytest.mark.parametrize(
    ("today", "fits"),
    [
        (lambda a, b=0, *, c=0: 0, True),
        (lambda a=0, b=0, c=0, d=0: 0, True),
        (lambda a, b, *, c=0: 0, False),
        (lambda a, d=0, b=0, *, c=0: 0, False),
        (lambda a, *, b=0, c=0: 0, False),
        (lambda z, b=0, *, c=0: 0, False),
        (lambda a, b=0: 0, False),
        (lambda a, b=0, *, c=0, d: 0, False),
    ],
)
def test_a_function_fits_if_every_released_call_does(today, fits):
    assert (names.misfit("def(a, b=, *, c=)", today) is None) is fits


@pytest.mark.parametrize(
    "row",
    [
        ("cotton.nowhere", "", "module"),
        ("cotton.client", "nothing", "value"),
        ("cotton.client", "Segment.nothing", "field"),
        ("cotton.client", "Cotton.start", "def(self, request)"),
    ],
)
def test_a_missing_name_is_noticed(row):
    assert names.broken(*row)
