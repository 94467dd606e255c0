import pandas as pd
import pytest

from triage_models.clinical.icd10.injury import injury_of
from triage_models.clinical.icd10.titles import FOLDER, SURVIVAL
from triage_models.inference.library import load_model
from triage_models.paths import ASSETS
from triage_models.rebuild.cohorts import COHORTS
from triage_models.rebuild.injuries.survival import write_survival
from triage_models.rebuild.injuries.tables import table_weights
from triage_models.rebuild.injuries.weights import by_prefix


@pytest.fixture(scope="module")
def table(shared):
    return COHORTS["injury-tables"].read(shared / "cohorts" / "injury-tables")


def test_the_shipped_survival_is_what_rebuild_writes(table, tmp_path):
    write_survival(table, tmp_path)
    assert (tmp_path / FOLDER / SURVIVAL).read_bytes() == (ASSETS / FOLDER / SURVIVAL).read_bytes()


def test_codes_that_tell_the_outcome_teach_nothing(table):
    with_death = table.index.str.match(r"S06..[78]A")
    assert table.loc[with_death, "registry_effect"].median() > 2
    kept = table.index.str.match(r"S0|S[1-9]..$|T...$|S72|T31")
    blinded = table.assign(**{name: table[name].mask(with_death, 0) for name in ("registry_effect", "hospital_effect")})
    pd.testing.assert_frame_equal(table_weights(table[kept]), table_weights(blinded[kept]))


def test_every_code_of_the_tables_weighs_something_in_the_shipped_model(table):
    weights = load_model("trauma").settings["ed"].headline.encoding.weights["icd10"]
    assert all(weights.codes.get(code[:3], 0) > 0 for code in table.index)
    assert min(weights.codes.values()) > 0


def test_only_a_code_that_differs_from_its_parent_is_stored():
    weights = by_prefix(pd.Series({"S36": 0.2, "S360": 0.201, "S3603": 0.2, "S36032": 0.6, "S36032A": 0.6, "S361": 0}))
    assert weights.codes == {"S36": 0.2, "S36032": 0.6, "S361": 0}
    assert [weights.of(injury_of(code)) for code in ("S36030A", "S36032A")] == [0.2, 0.6]


def test_a_titco_burn_with_an_extent_is_one_injury(shared):
    codes = COHORTS["titco"].read(shared / "cohorts" / "titco")["icd10"].dropna()
    with_extent = codes[codes.str.contains("T31")]
    assert len(with_extent) > 500
    assert (with_extent.str.count(r"T2[0-59]|T3[01]") == 1).all()
