"""Results in plain text. Only what is meant for a terminal names a command or an option."""

from collections.abc import Iterator, Sequence

from triage_models.calculators import calculator_named
from triage_models.calculators.declaration import Calculator
from triage_models.inference.card import Measured, Performance
from triage_models.reports.validation.results import (
    Localised,
    OutcomeResult,
    Question,
    QuestionKind,
    TableResult,
    ValidationResult,
    Verdict,
)

NEXT_STEP: dict[Verdict, str] = {
    "fine as it is": "Nothing needs changing. Validate again as patients and care change.",
    "recalibrate": "Have the model recalibrated on this table before you rely on its risks.",
    "refit": "Do not rely on this model for these patients. If the table is right, have a new one fitted on it.",
    "too few events to say": "Collect more patients, and validate again.",
    "no verdict yet": "Any figure could mislead until the questions about the table are settled.",
}
ALREADY_LOCAL = (
    "The model in use is a site model. If it learned from any of these patients, its figures here flatter it: use "
    "patients who came later."
)
A_SELECTION = (
    "So many more had the outcome than were expected that this may be a selection: a case-control sample, only the "
    "sickest, or patients of another era or setting. A model must be recalibrated on all of those whom it will be used "
    "for."
)

_MANY_ROWS = 0.1
_COMMANDS: dict[Verdict, str] = {"recalibrate": "recalibrate", "refit": "fit"}
_NAME_THE_COLUMN = 'Say what a column holds with --column "HEADER=INPUT (UNIT)"'
_OPTIONS: dict[QuestionKind, str] = {
    "unread column": f'{_NAME_THE_COLUMN}, or leave it out with --column "HEADER=".',
    "doubtful column": f'{_NAME_THE_COLUMN}, or leave it out with --column "HEADER=".',
    "absent input": f"{_NAME_THE_COLUMN}.",
    "decimal sign": "Answer with --decimal . or --decimal ,",
    "missing codes": 'Answer with --missing CODE, or with --missing "" if every number is a measurement.',
    "filled blanks": "If so, empty those cells.",
    "lost rows": 'Mend those cells, or leave their column out with --column "HEADER=".',
    "lost values": 'Fill in those cells, or leave their column out with --column "HEADER=".',
    "repeats": "Give --repeats first to use each patient's first row, or --repeats keep if each is a visit of its own.",
    "alike rows": 'If they do, keep each one\'s first row, or add a column headed "patient id".',
    "outcome": "If not, give --outcome another column; a further outcome is given as --outcome NAME=COLUMN.",
    "era": "Give --era pandemic or --era current.",
    "setting": "If so, give --setting major; if not, --setting ed.",
    "dates": "Name the column with --date, and its order with --date-order dmy or mdy.",
}


def part_name(calculator: Calculator, setting: str, label: str) -> str:
    if len(calculator.settings) == 1 or calculator.site_population:
        return label
    return f"{label} ({setting_name(calculator, setting)})"


def setting_name(calculator: Calculator, setting: str) -> str:
    """Adults and children are no setting that anyone chooses."""
    return f"{setting} {calculator.chooser}" if calculator.chooser else setting


def figures(performance: Performance) -> dict[str, Measured | None]:
    return {
        "AUROC": performance.auroc,
        "Observed/expected": performance.observed_expected,
        "Calibration slope": performance.slope,
    }


def judged(result: ValidationResult) -> list[tuple[str, OutcomeResult]]:
    """Each outcome, with its name in full. None while there is no verdict."""
    if result.verdict == "no verdict yet":
        return []
    calculator, named = calculator_named(result.calculator), []
    for setting in result.settings:
        for each in setting.outcomes:
            if calculator.site_population and len(result.settings) > 1:
                named.append((f"{each.label} ({setting_name(calculator, setting.setting)})", each))
            else:
                named.append((part_name(calculator, setting.setting, each.label), each))
    return named


def verdict_heading(result: ValidationResult) -> str:
    return "No verdict yet" if result.verdict == "no verdict yet" else f"Verdict: {result.verdict}"


def verdict_lines(result: ValidationResult) -> Iterator[str]:
    """The reasons, and what to do."""
    outcomes = judged(result)
    for name, each in outcomes:
        reasons = " ".join(each.reasons)
        yield f"{name}: {each.verdict}. {reasons}" if len(outcomes) > 1 else reasons
    if outcomes and (lost := result.rows - result.patients) > _MANY_ROWS * result.rows:
        yield f"This leaves out {lost:,} of the {result.rows:,} rows. The commonest cause: {result.left_out[0].reason}"
    yield NEXT_STEP[result.verdict]


def era_lines(result: ValidationResult) -> Iterator[str]:
    if result.era:
        yield f"Era: {result.era}. The model's risks are those of {result.settings[0].population}."


def rows_used(result: TableResult) -> Iterator[str]:
    yield f"Used {result.patients:,} of {result.rows:,} rows."
    yield from map(str, result.left_out)


def with_options(question: Question) -> str:
    """With how to answer it on the command line."""
    trust = f'If all is right as it is, give --trust "{question.subject}".' if question.subject else ""
    return " ".join(filter(None, (question.text, _OPTIONS.get(question.kind), trust)))


def _rows_in_a_terminal(result: TableResult) -> Iterator[str]:
    yield from rows_used(result)
    if result.left_out:
        yield "Rows are counted from the first under the header. “triage-models batch” gives each one's error in full."


def validation_lines(result: ValidationResult) -> Iterator[str]:
    yield f"Model: {result.model}."
    yield from era_lines(result)
    yield from _rows_in_a_terminal(result)
    for name, each in judged(result):
        yield from ("", f"{name}: {each.events:,} of {each.patients:,} patients")
        if each.evidence:
            rows: list[tuple[str, object]] = [*figures(each.evidence.performance).items()]
            for other in each.evidence.performance.comparisons:
                against = f"against {other.model_auroc.value:.3f} on those {other.patients:,}"
                rows.append((f"AUROC of {other.score}", f"{other.auroc}, {against}"))
            yield from _aligned(rows)
    yield ""
    yield from result.not_judged
    yield from (f"Question: {with_options(question)}" for question in result.typed_questions)
    yield f"{verdict_heading(result)}."
    yield from verdict_lines(result)
    if command := _COMMANDS.get(result.verdict):
        yield f"“triage-models {command}” does that, with the same options and -o DIR."


def localised_lines(result: Localised) -> Iterator[str]:
    yield from _rows_in_a_terminal(result)
    for each in result.changes:
        yield from ("", f"{part_name(calculator_named(result.calculator), each.setting, each.label)}: {each.method}.")
        yield f"Held out ({each.new.hold_out}): {each.new.patients:,} patients, {each.new.events:,} with the outcome."
        pairs = zip(figures(each.old).items(), figures(each.new).values(), strict=True)
        yield from _aligned([("", "Old", "New"), *((name, old, new) for (name, old), new in pairs)])
    yield ""
    yield from result.notes
    yield from (f"Question: {with_options(question)}" for question in result.typed_questions)
    yield f"Old: {result.old_model}."
    yield f"New: {result.model}, in {result.path}."


def _aligned(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
