"""The one path from patients to a model's features, for training, one patient and a million rows.

A stored Encoding holds every constant on that path, so that no change to the catalogue can move a stored model's risks.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from triage_models.calculators.declaration import Calculator, Setting
from triage_models.calculators.features import Fading, Feature, Level, Restatement, Standardisation, StandIn, Term
from triage_models.clinical.arrays import Mask, Values, first_known, known, rounded, yes_no
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.patients import Patients
from triage_models.clinical.variables import Choice, Number, Text, YesNo
from triage_models.inference.card import Schema
from triage_models.inference.trees import Trees
from triage_models.inference.weights import Weights

_NO_WEIGHTS = Weights()


def features_of(inputs: Iterable[str]) -> tuple[Feature, ...]:
    """The features that a new model gives these inputs."""
    features = []
    for name in inputs:
        variable = VARIABLES[name]
        direction = {"higher": 1, "lower": -1}.get(str(variable.worse), 0)
        if isinstance(variable, Text):
            features += [Feature(name, "gravest", direction=1), Feature(name, "burden", direction=1)]
        elif isinstance(variable, Number) and variable.worse == "unusual":
            # Flat over the usual range, so that no abnormal value scores under a normal one.
            low, high = variable.usual
            features += [Feature(name, "below", low, direction=1), Feature(name, "above", high, direction=1)]
        elif isinstance(variable, Choice) and (variable.worse or isinstance(variable, YesNo)):
            features.append(Feature(name, options=tuple(variable.codes), direction=direction))
        elif isinstance(variable, Choice):
            features += [Feature(name, "option", options=(option,)) for option in variable.codes]
        else:
            features.append(Feature(name, direction=direction))
    return tuple(features)


class Encoding(Schema):
    features: tuple[Feature, ...]
    """The booster's columns."""
    decimals: dict[str, int] = {}
    """Numbers are rounded first, so that one quantity in two units gives one risk."""
    restatements: tuple[Restatement, ...] = ()
    weights: dict[str, Weights] = {}

    @classmethod
    def of(cls, calculator: Calculator, setting: Setting | None = None) -> "Encoding":
        """For a new model, before any weights are fitted."""
        setting = setting or calculator.settings[0]
        restatements = setting.restatements or calculator.restatements
        # Whole years would make every infant a newborn.
        exact = {each.source for each in restatements if isinstance(each, Standardisation)}
        variables = (VARIABLES[name] for name in calculator.inputs if name not in exact)
        return cls(
            features=setting.features or features_of(calculator.inputs),
            decimals={each.name: each.decimals for each in variables if isinstance(each, Number)},
            restatements=restatements,
        )

    @property
    def inputs(self) -> tuple[str, ...]:
        """Of each feature."""
        return tuple(feature.input for feature in self.features)

    def weights_of(self, feature: Feature) -> Weights:
        return self.weights.get(feature.weights or feature.input, _NO_WEIGHTS)


class ModelView:
    """Patients as a model sees them: numbers at their stored precision, then the restatements."""

    def __init__(self, encoding: Encoding, patients: Patients) -> None:
        self.encoding, self.patients = encoding, patients
        self.columns: dict[str, Any] = patients.columns | _rounded(patients, encoding.decimals)
        self.stood_in: list[tuple[StandIn, Mask]] = []
        # The dear steps are kept, as terms repeat the trees' features, and outcomes may share their trees.
        self._of_lists: dict[tuple[CodeListColumn, Feature], Values] = {}
        self._margins: dict[Trees, Values] = {}
        self._shap_values: dict[Trees, Values] = {}
        for restatement in encoding.restatements:
            if isinstance(restatement, StandIn) and restatement.source in self.columns:
                self._stand_in(restatement)
            elif isinstance(restatement, Standardisation) and restatement.input in self.columns:
                self._standardise(restatement)

    def without(self, name: str) -> "ModelView":
        """The same patients, with this input blank."""
        view = ModelView(self.encoding, self.patients.blanking({name: True}))
        view._of_lists = self._of_lists
        return view

    def _stand_in(self, stand_in: StandIn) -> None:
        own = self[stand_in.input]
        knots, heights = _table(stand_in.source, stand_in.values, _codes(stand_in.input, stand_in.gives))
        theirs = np.interp(self[stand_in.source], knots, heights, left=np.nan, right=np.nan)
        both = np.fmin(own, theirs) if stand_in.overrides_higher else first_known(own, theirs)
        self.columns[stand_in.input] = both
        self.stood_in.append((stand_in, known(both) & (both != own)))

    def _standardise(self, rule: Standardisation) -> None:
        # A blank, such as an unknown sex, is halfway between the values.
        source = first_known(self[rule.source], fmean(_codes(rule.source, rule.values)))
        centre = np.interp(source, *_table(rule.source, rule.values, rule.centres))
        spread = np.interp(source, *_table(rule.source, rule.values, rule.spreads))
        self.columns[rule.input] = (self[rule.input] - centre) / spread

    def __getitem__(self, name: str) -> Any:
        return self.columns[name] if name in self.columns else self.patients[name]

    def known(self, name: str) -> Mask:
        column = self[name]
        return column.known if isinstance(column, CodeListColumn) else known(column)

    def feature(self, feature: Feature) -> Values:
        column: Values = self[feature.input]
        match feature.kind:
            case "value":
                return _on_scale(column, feature) if feature.options else column
            case "below":
                return np.maximum(feature.limit - column, 0.0)
            case "above":
                return np.maximum(column - feature.limit, 0.0)
            case "option":
                return yes_no(column == _codes(feature.input, feature.options)[0], given=column)
        return self._of_list(self[feature.input], feature)

    def _of_list(self, column: CodeListColumn, feature: Feature) -> Values:
        if (column, feature) not in self._of_lists:
            weights = self.encoding.weights_of(feature)
            weigh = {"gravest": weights.gravest, "stated": weights.stated, "burden": weights.burden}[feature.kind]
            self._of_lists[column, feature] = np.where(column.known, weigh(column), np.nan)
        return self._of_lists[column, feature]

    @cached_property
    def matrix(self) -> NDArray[np.float32]:
        """A row for each patient, and a column for each of the booster's features."""
        matrix = np.full((len(self.encoding.features), self.patients.size), np.nan, dtype=np.float32)
        for row, feature in enumerate(self.encoding.features):
            if feature.input in self.columns:
                matrix[row] = self.feature(feature)
        return np.ascontiguousarray(matrix.T)

    def margins(self, trees: Trees) -> Values:
        if trees not in self._margins:
            self._margins[trees] = trees.margins(self.matrix)
        return self._margins[trees]

    def shap_values(self, trees: Trees) -> Values:
        if trees not in self._shap_values:
            self._shap_values[trees] = trees.shap_values(self.matrix)
        return self._shap_values[trees]

    def effect(self, term: Term) -> Values:
        effect: Values = self.effects([term])[0]
        return effect

    def effects(self, terms: Sequence[Term]) -> Values:
        """In log-odds: a row for each term."""
        effects = np.full((len(terms), self.patients.size), np.nan)
        for row, term in enumerate(terms):
            if term.feature.input in self.columns:
                effects[row] = _interpolated(self.feature(term.feature), term.values, term.log_odds)
        np.copyto(effects, np.array([term.if_blank for term in terms])[:, None], where=np.isnan(effects))
        for row, term in enumerate(terms):
            if term.unless in self.columns:
                effects[row, self.known(term.unless)] = 0
            for fading in term.fadings:
                effects[row] *= self.share_left(fading)
        return effects

    def share_left(self, fading: Fading) -> Values:
        value = first_known(self.feature(fading.feature), fading.if_blank)
        return ((value - fading.gone) / (fading.whole - fading.gone)).clip(0, 1)


def _rounded(patients: Patients, decimals: Mapping[str, int]) -> dict[str, Values]:
    names = [name for name in decimals if name in patients.columns]
    values = np.array([patients.columns[name] for name in names]).reshape(len(names), patients.size)
    places = np.array([decimals[name] for name in names])[:, None]
    return dict(zip(names, rounded(values, places), strict=True))


def _interpolated(values: Values, knots: tuple[float, ...], heights: tuple[float, ...]) -> Values:
    # With one knot, numpy gives its height even for a blank.
    if len(knots) == 1:
        return np.where(known(values), heights[0], np.nan)
    return np.interp(values, _array(knots), _array(heights))


@lru_cache(maxsize=4096)
def _array(numbers: tuple[float, ...]) -> Values:
    """For one patient, converting the knots takes longer than interpolating."""
    return np.array(numbers, dtype=float)


@cache
def _codes(name: str, values: tuple[Level, ...]) -> tuple[float, ...]:
    """As a column of today's catalogue holds them."""
    variable = VARIABLES[name]
    codes: Any = variable.codes if isinstance(variable, Choice) else None
    return tuple(codes[value] if codes else float(value) for value in values)


@cache
def _table(name: str, values: tuple[Level, ...], heights: tuple[float, ...]) -> Values:
    """The values' codes and their heights, in the rising order that interpolation needs."""
    return np.array(sorted(zip(_codes(name, values), heights, strict=True))).T.copy()


@cache
def _is_todays_scale(name: str, options: tuple[Level, ...]) -> bool:
    variable = VARIABLES[name]
    return isinstance(variable, Choice) and tuple(variable.codes) == options


def _on_scale(column: Values, feature: Feature) -> Values:
    """An option that the model predates is a blank."""
    if _is_todays_scale(feature.input, feature.options):
        return column
    places = np.full(len(column), np.nan)
    for place, code in enumerate(_codes(feature.input, feature.options)):
        places[column == code] = place
    return places
