"""Amounts of money on every way in, and the advice that asks for one."""

import json
import re
from decimal import Decimal

import pytest
from pydantic import ValidationError
from typer import BadParameter

from cli.options import usd
from cotton.contracts import BudgetChange
from cotton.engine.advice import advise
from cotton.engine.settings import BatchSettings


@pytest.mark.parametrize(
    "text", ["1e-20000", "1e20000", "1e-99999999999999999999", "-1", "NaN", "sNaN", "inf", "", "$5", "1,5"]
)
def test_a_budget_that_is_no_amount_is_refused(text):
    with pytest.raises(ValidationError):
        BudgetChange(budget_usd=text)
    with pytest.raises(BadParameter):
        usd(text)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("25", "25"),
        ("0.250", "0.250"),
        (0.1 + 0.2, "0.3000000000"),
        ("0e-20000", "0E-10"),
        ("0e200000", "0E-10"),
    ],
)
def test_a_budget_is_kept_as_postgres_can_store_it(given, kept):
    assert str(BudgetChange(budget_usd=given).budget_usd) == str(usd(str(given))) == kept


def test_stored_settings_with_a_vanishing_amount_still_open():
    assert BatchSettings(line_budget_usd="1e-20000").line_budget_usd == 0


def test_the_budget_advice_has_json_to_paste_in_a_code_span():
    [example] = re.findall(r"`(\{.*?\})`", advise("paused", "budget", None))

    assert BudgetChange.model_validate(json.loads(example)).budget_usd == Decimal(25)
