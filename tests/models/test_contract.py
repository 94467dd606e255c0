import pytest
from contract import check_contract

from triage_models.calculators import CALCULATORS
from triage_models.inference.library import load_model


@pytest.mark.parametrize("calculator", CALCULATORS)
def test_every_shipped_model_keeps_the_promises(calculator):
    check_contract(load_model(calculator), count=60)
