"""How the patient was hurt. The categories are those of Lee et al."""

from triage_models.clinical.icd10 import read_codes
from triage_models.clinical.units import POINTS
from triage_models.clinical.variables import Choice, Number, Option, Text, Variable, YesNo

SETTING = Choice(
    "setting",
    "Setting",
    (Option("ed", "any ED injury", ("emergency",)), Option("major", "admitted major trauma", ("major trauma",))),
    hint="Keep to any ED injury, however grave; admitted major trauma is the far higher death rate of four Indian "
    "referral hospitals in 2013-15, for places with like resources.",
)
_TRAFFIC = ("rta", "rtc", "rti", *(f"road traffic {event}" for event in ("accident", "collision", "injury")))
_CAR_CRASH = ("car accident", "car crash", "mvc", "mva", "motor vehicle crash", "motor vehicle collision")


def _on_the_road(*users: str) -> tuple[str, ...]:
    """Registries put the road user after the kind: "Road traffic injury (motorcyclist)", "MVC - driver"."""
    kinds = (*_TRAFFIC, *_CAR_CRASH)
    forms = ("{} ({})", "{} - {}", "{}, {}", "{}: {}", "{} {}")
    return tuple(form.format(kind, user) for form in forms for kind in kinds for user in users)


MECHANISM = Choice(
    "mechanism",
    "Mechanism",
    (
        Option("car", "car", (*_CAR_CRASH, *_on_the_road("car", "driver", "passenger", "occupant"))),
        Option(
            "bicycle",
            "bicycle",
            ("bike", "bike accident", "cyclist", "bicyclist", *_on_the_road("bicycle", "cyclist", "bicyclist")),
        ),
        Option(
            "motorcycle",
            "motorcycle",
            ("motorcycle accident", "motorbike", "mcc", "motorcyclist", *_on_the_road("motorcycle", "motorcyclist")),
        ),
        Option(
            "other_traffic",
            "pedestrian or other traffic",
            (
                *("other traffic accident", "pedestrian", "pedestrian struck", "hit by car", "railway injury"),
                *("scooter", *_on_the_road("pedestrian", "other")),
            ),
        ),
        Option(
            "unspecified_traffic",
            "traffic, unspecified",
            (
                "unspecified traffic accident",
                "traffic",
                "traffic accident",
                "vehicle incident/collision",
                *_TRAFFIC,
                *_on_the_road("unspecified"),
            ),
        ),
        Option(
            "fall",
            "fall",
            (
                "fell",
                "glf",
                "ground level fall",
                "fall from height",
                "fall from standing",
                "fall less than 2m",
                "fall more than 2m",
            ),
        ),
        Option("slip", "slip or trip", ("slipped", "trip")),
        Option(
            "struck", "struck", ("struck by object", "blow", "blow(s)", "assault", "blunt assault", "punched", "kicked")
        ),
        Option(
            "penetrating",
            "shot, stabbed or cut",
            (
                "firearm/cut/pierce",
                "firearm",
                "gunshot",
                "gunshot wound",
                "gsw",
                "shooting",
                "cut",
                "pierce",
                "stab",
                "stabbing",
                "stab wound",
            ),
        ),
        Option("machine", "machine", ("machinery",)),
        Option("burn", "fire or heat", ("fire/flames/heat", "fire", "flames", "heat", "scald")),
        Option("drowning", "drowning"),
        Option("poisoning", "poisoning"),
        Option("choking_hanging", "choking or hanging", ("choking/hanging", "choking", "hanging")),
        Option("other", "other", ("others", "blunt", "crush", "sport", "sports", "bite", "animal bite", "blast")),
    ),
    aliases=("moi", "mechanism of injury", "injury mechanism"),
)
NOT_BY_FORCE_OR_FIRE = tuple(MECHANISM.codes[name] for name in ("drowning", "poisoning", "choking_hanging"))
INTENT = Choice(
    "intent",
    "Intent",
    (
        Option("accidental", "accidental", ("accident", "unintentional", "accidental/unintentional")),
        Option("self_harm", "self-harm", ("suicide", "self-harm/suicide")),
        Option("assault", "assault", ("violence", "violence/assault")),
        Option("other", "other", ("other specified",)),
    ),
    aliases=("intentionality",),
)

VARIABLES: tuple[Variable, ...] = (
    SETTING,
    MECHANISM,
    INTENT,
    YesNo(
        "emergent",
        "Emergent symptom",
        worse="higher",
        hint="Altered consciousness, a seizure, signs of stroke, breathlessness, an arrest or a gunshot wound",
    ),
    Text(
        "icd10",
        "Injuries",
        read_codes,
        worse="higher",
        aliases=("icd", "icd codes", "icd10 code", "icd10 codes", "icd10cm", "injury codes"),
        hint="ICD-10 codes; the form also searches by words",
    ),
    Number(
        "iss",
        "ISS",
        POINTS,
        possible=(0, 75),
        usual=(0, 8),
        whole=True,
        worse="higher",
        aliases=("injury severity score",),
        hint="A registrar's Injury Severity Score, for TRISS only",
    ),
    Number(
        "baux",
        "Revised Baux score",
        POINTS,
        possible=(0, 240),
        usual=(0, 50),
        whole=True,
        worse="higher",
        hint="Age, plus the percentage burnt, plus 17 for inhalation. It is worked out from a burn's codes",
    ),
)
