"""Blood tests and the chest X-ray."""

from triage_models.clinical import units
from triage_models.clinical.units import Unit
from triage_models.clinical.variables import Choice, Number, Option, Variable, YesNo

DIFFERENTIAL = ("neutrophils", "lymphocytes", "monocytes", "eosinophils", "basophils")


def _meter_reading(text: str) -> str:
    """A glucose meter shows HI or LO beyond its range, which is at least 20 to 500 mg/dL."""
    return {"hi": ">500 mg/dL", "lo": "<20 mg/dL"}.get(text.strip().lower(), text)


# fmt: off
VARIABLES: tuple[Variable, ...] = (
    # The white count has no worse direction: with the differential fixed, it moves counts and percentages oppositely.
    Number("wbc", "WBC", units.CELLS, (0.01, 500), (4, 11), 2, conventional="K/µL",
           aliases=("wcc", "white cells", "white cell count", "white blood cells", "white blood cell count",
                    "leukocytes", "leucocytes"),
           loinc=("6690-2", "26464-8")),
    Number("neutrophils", "Neutrophils", units.CELLS, (0, 200), (2, 7.5), 2, worse="higher", conventional="K/µL",
           aliases=("neut", "neuts", "anc", "neutrophil count", "neutrophil"), loinc=("751-8", "26499-4")),
    Number("lymphocytes", "Lymphocytes", units.CELLS, (0, 300), (1, 4), 2, worse="lower", conventional="K/µL",
           aliases=("lymph", "lymphs", "alc", "lymphocyte count", "lymphocyte"), loinc=("731-0", "26474-7")),
    Number("monocytes", "Monocytes", units.CELLS, (0, 50), (0.2, 0.8), 2, conventional="K/µL",
           aliases=("mono", "monos", "monocyte count", "monocyte"), loinc=("742-7", "26484-6")),
    Number("eosinophils", "Eosinophils", units.CELLS, (0, 50), (0, 0.5), 2, conventional="K/µL",
           aliases=("eos", "eosinophil count", "eosinophil"), loinc=("711-2", "26449-9")),
    Number("basophils", "Basophils", units.CELLS, (0, 9), (0, 0.1), 2, conventional="K/µL",
           aliases=("baso", "basos", "basophil count", "basophil"), loinc=("704-7", "26444-0")),
    Number("neutrophils_pct", "Neutrophils %", units.PERCENT, (0, 100), (40, 75), 1, worse="higher",
           aliases=("neut %", "neutrophil %"), loinc=("770-8", "26511-6")),
    Number("lymphocytes_pct", "Lymphocytes %", units.PERCENT, (0, 100), (20, 45), 1, worse="lower",
           aliases=("lymph %", "lymphocyte %"), loinc=("736-9", "26478-8")),
    Number("monocytes_pct", "Monocytes %", units.PERCENT, (0, 100), (2, 10), 1,
           aliases=("mono %", "monocyte %"), loinc=("5905-5", "26485-3")),
    Number("eosinophils_pct", "Eosinophils %", units.PERCENT, (0, 100), (0, 6), 1,
           aliases=("eos %", "eosinophil %"), loinc=("713-8", "26450-7")),
    Number("basophils_pct", "Basophils %", units.PERCENT, (0, 100), (0, 1), 1,
           aliases=("baso %", "basophil %"), loinc=("706-2", "30180-4")),
    Number("nlr", "NLR", units.RATIO, (0, 1000), (1, 3.5), 2, worse="higher", hint="Neutrophils / lymphocytes",
           aliases=("neutrophil lymphocyte ratio", "neutrophil to lymphocyte ratio")),
    Number("platelets", "Platelets", units.CELLS, (1, 3000), (150, 400), worse="lower", conventional="K/µL",
           aliases=("plt", "plts", "platelet count", "platelet"), loinc=("777-3", "26515-7")),
    Number("hemoglobin", "Haemoglobin", units.HEMOGLOBIN, (1.5, 25), (12, 17), 1, worse="lower",
           si="g/L", aliases=("hb", "hgb"), loinc=("718-7", "20509-6", "30313-1", "30350-3", "59260-0")),

    Number("glucose", "Glucose", units.GLUCOSE, (10, 2700), (70, 140), worse="unusual", si="mmol/L",
           shorthand=_meter_reading,
           aliases=("blood glucose", "blood sugar", "glu", "bgl", "bsl", "cbg", "rbs", "grbs", "poc glucose"),
           loinc=("2345-7", "2339-0", "41653-7", "32016-8", "14749-6", "15074-8", "14743-9")),
    Number("lactate", "Lactate", units.LACTATE, (0.1, 40), (0.5, 2), 1, worse="higher",
           aliases=("lactic acid", "serum lactate", "blood lactate"),
           loinc=("2524-7", "32693-4", "2518-9", "2519-7", "14118-4")),

    Number("crp", "CRP", (Unit("mg/L"), Unit("mg/dL", 10)), (0, 1000), (0, 10), 1, worse="higher", conventional="mg/dL",
           aliases=("c-reactive protein", "hs-crp"),
           loinc=("1988-5", "30522-7", "71426-1")),
    Number("ldh", "LDH", units.ENZYME, (30, 50_000), (120, 250), worse="higher",
           aliases=("lactate dehydrogenase",), loinc=("2532-0", "14804-9")),
    Number("d_dimer", "D-dimer", units.D_DIMER, (30, 200_000), (100, 500), worse="higher", si="mg/L FEU",
           loinc=("48065-7", "48067-3", "71427-9")),
    Number("ferritin", "Ferritin", units.NANOGRAMS, (1, 200_000), (20, 300), worse="higher", loinc=("2276-4",)),
    Number("procalcitonin", "Procalcitonin", units.NANOGRAMS, (0, 999), (0, 0.1), 2, worse="higher",
           loinc=("33959-8", "75241-0")),
    Number("fibrinogen", "Fibrinogen", (Unit("mg/dL"), Unit("g/L", 100)), (20, 2000), (200, 400), si="g/L",
           loinc=("3255-7",)),
    Number("creatinine", "Creatinine", (Unit("mg/dL"), Unit("µmol/L", 1 / 88.4)), (0.1, 30), (0.6, 1.2), 2,
           worse="higher", si="µmol/L", aliases=("creat", "cr", "serum creatinine"),
           loinc=("2160-0", "14682-9", "38483-4")),
    Number("urea", "Urea", units.UREA, (0.3, 125), (2.5, 7.8), 1, worse="higher", conventional="mg/dL BUN",
           loinc=("22664-7", "3091-6")),
    Number("bun", "BUN", (Unit("mg/dL"), Unit("mmol/L", 1 / units.UREA_PER_BUN)), (1, 350), (7, 21), 1, worse="higher",
           aliases=("blood urea nitrogen", "urea nitrogen"), loinc=("3094-0", "6299-2")),
    Number("alt", "ALT", units.ENZYME, (1, 30_000), (7, 45), worse="higher", aliases=("sgpt",),
           loinc=("1742-6", "1743-4", "1744-2")),
    Number("troponin", "Troponin", (Unit("ng/L", spellings=("pg/mL",)), Unit("ng/mL", 1000, ("ug/L",))),
           (0, 1_000_000), (1, 14), worse="higher", aliases=("troponin i", "troponin t", "hs troponin", "trop"),
           loinc=("10839-9", "42757-5", "49563-0", "89579-7", "6598-7", "48425-3", "67151-1")),
    Number("albumin", "Albumin", units.PROTEIN, (7, 70), (35, 50), worse="lower", conventional="g/dL",
           loinc=("1751-7", "61151-7", "61152-5")),
    Number("total_protein", "Total protein", units.PROTEIN, (20, 160), (60, 80), conventional="g/dL",
           loinc=("2885-2",)),
    Number("prothrombin_time", "Prothrombin time", (Unit("s", spellings=("sec", "seconds")),), (6, 200), (10, 14), 1,
           worse="higher", loinc=("5902-2",)),
    Number("ph", "Arterial pH", (Unit("", spellings=("[pH]",)),), (6.3, 8), (7.35, 7.45), 2, worse="unusual",
           loinc=("2744-1",)),
    Number("pco2", "PaCO2", units.GAS_PRESSURE, (8, 250), (35, 45), worse="unusual", si="kPa", loinc=("2019-8",)),
    Number("po2", "PaO2", units.GAS_PRESSURE, (20, 700), (75, 100), worse="lower", si="kPa", loinc=("2703-7",)),
    Number("ct_value", "PCR cycle threshold", (Unit("cycles"),), (5, 50), (15, 35), 1, aliases=("pcr ct",)),
    Choice("blood_type", "Blood type",
           tuple(Option(group, group, tuple(group + rhesus for rhesus in ("+", "-", " pos", " neg")))
                 for group in ("O", "A", "B", "AB")),
           aliases=("blood group", "abo")),

    Number("brescia_score", "Brescia X-ray score", units.BRESCIA_POINTS, (0, 18), (0, 12), whole=True, worse="higher",
           aliases=("brixia", "brixia score", "brescia", "x-ray score"), hint="Six lung zones, 0-3 each"),
    YesNo("xray_infiltrates", "X-ray infiltrates", worse="higher", aliases=("infiltrates", "cxr infiltrates")),
)
# fmt: on
