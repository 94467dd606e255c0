"""Signs that several flags share, each however it arrives: as a field, a measurement or a complaint."""

from triage_models.clinical.ages import ADULT_AGE
from triage_models.clinical.arrays import Mask, Values, first_known, known
from triage_models.clinical.catalogue.bedside import AVPU
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.clinical.flags.criteria import AnyOf, Check, Complains, Says
from triage_models.clinical.flags.in_complaint import says


def is_pregnant(pregnant: Values, complaint: CodeListColumn) -> Mask:
    """Answered yes, or said in the complaint. Where the two disagree, the pregnancy stands."""
    said: Mask = (pregnant == 1) | says(complaint, "pregnant")
    return said


def takes_anticoagulants(anticoagulated: Values, complaint: CodeListColumn) -> Mask:
    said: Mask = (anticoagulated == 1) | says(complaint, "anticoagulated")
    return said


def is_intubated(intubated: Values, complaint: CodeListColumn) -> Mask:
    said: Mask = (intubated == 1) | says(complaint, "intubated")
    return said


def most_gcs(gcs_eye: Values, gcs_verbal: Values, gcs_motor: Values) -> Values:
    """The highest total that these parts allow."""
    return first_known(gcs_eye, 4) + first_known(gcs_verbal, 5) + first_known(gcs_motor, 6)


CHILD = Check(lambda age: age < ADULT_AGE)
PREGNANT = Check(is_pregnant)
RECENT_BIRTH = Says(["postpartum"])
ANTICOAGULATED = Check(takes_anticoagulants)
IMMUNOSUPPRESSED = AnyOf(
    Says(["immunosuppressed"]),
    lambda immunosuppressed, chemotherapy, transplant, chronic_steroids: (
        (immunosuppressed == 1) | (chemotherapy == 1) | (transplant == 1) | (chronic_steroids == 1)
    ),
    lambda neutrophils: neutrophils < 1,
)

NOT_ALERT = AnyOf(
    lambda avpu, gcs, confusion: (avpu > AVPU.codes["A"]) | (gcs < 15) | (confusion == 1),
    lambda gcs_eye, gcs_verbal, gcs_motor: most_gcs(gcs_eye, gcs_verbal, gcs_motor) < 15,
)
DROWSY = Complains("drowsiness reduced_consciousness")
FEVER = AnyOf(
    Complains("fever"),
    lambda temperature: temperature >= 38,
    lambda temperature_max_24h: temperature_max_24h >= 38,
    lambda fever: fever == 1,
)
HEADACHE = AnyOf(Complains("headache migraine thunderclap_headache"), lambda headache: headache == 1)
CHEST_PAIN = AnyOf(Complains("chest_pain chest_discomfort"), lambda chest_pain: chest_pain == 1)
BREATHLESS = AnyOf(Complains("shortness_of_breath difficulty_breathing rapid_breathing"), lambda dyspnea: dyspnea == 1)
COLLAPSE = Complains("syncope found_down")
PALE_OR_FAINT = Complains("pallor dizziness")
ABDOMINAL_PAIN = Complains("abdominal_pain upper_abdominal_pain lower_abdominal_pain pelvic_pain")
VOMITING = Complains("vomiting bilious_vomiting")
VISUAL_CHANGE = Complains("visual_disturbance double_vision vision_loss")
# Bleeding from these places has no complaint of its own.
MAY_BLEED = Complains("mouth_problem toothache penile_problem device_problem postoperative_problem")
BLEEDING = AnyOf(
    Complains(
        "bleeding vaginal_bleeding bleeding_in_pregnancy nosebleed coughing_blood gi_bleed vomiting_blood "
        "blood_in_stool rectal_bleeding severe_bleeding"
    ),
    Says(f"bleeding {key}" for key in MAY_BLEED.needs),
)
INJURED = AnyOf(
    lambda icd10, mechanism: icd10.known | known(mechanism),
    Says(key for key, complaint in COMPLAINTS.items() if complaint.group in ("major_trauma", "accident")),
)
