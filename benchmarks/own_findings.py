"""What a clinic gains from findings beyond the 21: in simulated clinics, and on real outcomes."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.clinics import DESIGNS, LACTATE, Clinic, as_file, ranked
from benchmarks.report import print_table, save_chart
from colicast_data.colic.findings import COLIC
from colicast_data.limits import UNLIMITED
from colicast_data.reading.cases.labelled import read_cases, read_cases_to_learn
from colicast_data.reading.options import CaseOptions, LearningOptions
from colicast_model.operations.evaluate import evaluate
from colicast_model.operations.options import TrainOptions
from colicast_model.operations.train import FEWEST_TO_TRAIN, train
from colicast_model.predictor.explanation import explain
from colicast_model.training.fitting import Recipe
from colicast_model.training.options import TrainingOptions
from colicast_model.training.own_findings import odds_ratios
from colicast_model.version import bundled_model

LATER_HORSES = 500
LOCAL_CASES = 60
HEART_FINDINGS = [
    *("years=patient_years", "sex", "resting_bp", "cholesterol"),
    *("peak_beats", "exercise_angina", "st_depression"),
]


class Gain(NamedTuple):
    """Brier scores on later horses, with the further findings and without, and two coverages."""

    without: float
    with_them: float
    true_without: float
    true_with_them: float
    estimates_covered: float
    odds_ratios_covered: float

    @property
    def share(self):
        return (self.without - self.with_them) / (self.true_without - self.true_with_them)


def clinics(design, count, random):
    """Return a clinic's cases, of which there are enough to train on, and its later horses."""
    while True:
        clinic = Clinic.of(DESIGNS[design], count, random)
        if (clinic.sheet["Outcome"] == "died").sum() >= FEWEST_TO_TRAIN:
            return clinic, Clinic.of(DESIGNS[design], LATER_HORSES, random)


def colicast(sheet, learn, later):
    """Fit as `train` does, without its validation. Return the cases, the fit and later scores."""
    options = LearningOptions(learn=learn)
    cases = read_cases_to_learn([as_file(sheet)], COLIC, options, UNLIMITED, ()).cases
    recipe = Recipe(TrainingOptions(), bundled_model().predictor, learns_surgical_lesion=False)
    predictor = recipe.fit(cases)
    horses = read_cases([as_file(later)], cases.codebook, CaseOptions(), UNLIMITED, predictor.idle)
    return cases, predictor, predictor.score(horses.cases.values)


def one_gain(design, count, seed):
    random = np.random.default_rng(seed)
    clinic, later = clinics(design, count, random)
    *_, without = colicast(clinic.sheet.drop(columns=clinic.headings), [], later.sheet)
    cases, predictor, scores = colicast(clinic.sheet, clinic.learn, later.sheet)
    true_without, truth = (later.true_model(random, knows) for knows in (False, True))
    low, high = explain(predictor, scores.design).interval.T
    ratios = [
        (ratio.interval, clinic.odds_ratio(cases.codebook.fields[ratio.finding].title, ratio.step))
        for ratio in odds_ratios(predictor, cases)
    ]
    return Gain(
        *map(later.brier, [1 - without.survival, 1 - scores.survival, true_without, truth]),
        np.mean((low <= 1 - truth) & (1 - truth <= high)),
        np.mean([least <= true <= most for (least, most), true in ratios]),
    )


def gain(design, count, draws):
    return Gain(*np.mean([one_gain(design, count, seed) for seed in range(draws)], axis=0))


def one_contest(design, count, seed):
    """The peers get grades in their order, one-hot levels, and logs of the skewed columns."""
    clinic, later = clinics(design, count, np.random.default_rng(seed))
    sheet = ranked(pd.concat([clinic.sheet, later.sheet]))
    skewed = sheet.columns.intersection([LACTATE, "Miles travelled"])
    sheet[skewed] = np.log(sheet[skewed])
    died = (sheet.pop("Outcome") == "died").to_numpy()
    x = pd.get_dummies(sheet).to_numpy(float)
    strengths = {"C": np.logspace(-2, 1, 7)}
    regression = GridSearchCV(LogisticRegression(), strengths, scoring="neg_log_loss")
    forest = RandomForestClassifier(200, min_samples_leaf=5, random_state=seed)
    peers = [
        make_pipeline(SimpleImputer(), StandardScaler(), peer).fit(x[:count], died[:count])
        for peer in (regression, forest)
    ]
    *_, ours = colicast(clinic.sheet, clinic.learn, later.sheet)
    theirs = (peer.predict_proba(x[count:])[:, 1] for peer in peers)
    return [later.brier(death) for death in (1 - ours.survival, *theirs)]


def contest(design, count, draws):
    """Return the Brier scores of Colicast, the logistic regression and the forest."""
    return np.mean([one_contest(design, count, seed) for seed in range(draws)], axis=0)


@cache
def heart(samples):
    """Heart disease takes the place of death."""
    patients = pd.read_csv(samples / "tables" / "heart.csv")
    return patients.assign(survived=1 - patients.pop("disease"))


def trained(patients, learn, base=None):
    options = TrainOptions(learn=learn, base=base.name if base else "none")
    return train([as_file(patients)], options, base).version


def brier(version, patients):
    return evaluate(version, [as_file(patients)], CaseOptions(), UNLIMITED).metrics.brier


def local_and_later(patients, random):
    while True:
        is_local = random.permutation(len(patients)) < LOCAL_CASES
        if FEWEST_TO_TRAIN <= patients["survived"][is_local].sum() <= LOCAL_CASES - FEWEST_TO_TRAIN:
            return patients[is_local], patients[~is_local]


def hospital(patients, site, draws):
    """Return the Brier scores unadapted, afresh, adapted, and adapted with chest pain."""
    is_here, briers = patients["site"] == site, []
    base = trained(patients[~is_here], HEART_FINDINGS)
    for seed in range(draws):
        local, later = local_and_later(patients[is_here], np.random.default_rng(seed))
        afresh = trained(local, [*learnable(local), "chest"])
        versions = base, afresh, trained(local, [], base), trained(local, ["chest"], base)
        briers.append([brier(version, later) for version in versions])
    return np.mean(briers, axis=0)


def learnable(patients):
    """One hospital measured no cholesterol, and another has almost no women."""
    columns = {learn: patients[learn.split("=")[0]].dropna() for learn in HEART_FINDINGS}
    return [
        learn
        for learn, column in columns.items()
        if len(column) and (column != column.mode()[0]).sum() >= 5
    ]


def cost_of_adapting(patients, draws):
    """The base and the clinic are random halves of the patients, so there is nothing to gain."""
    costs = []
    for seed in range(draws):
        random = np.random.default_rng(seed)
        is_here = random.random(len(patients)) < 0.5
        base = trained(patients[~is_here], HEART_FINDINGS)
        local, later = local_and_later(patients[is_here], random)
        costs.append(brier(trained(local, [], base), later) - brier(base, later))
    return np.mean(costs)


def print_gains():
    rows = []
    for design in DESIGNS:
        its = gain(design, 150, draws=40)
        has_effect = not np.isclose(its.true_without, its.true_with_them)
        shares = its.share if has_effect else None, its.estimates_covered, its.odds_ratios_covered
        rows.append(
            [design, *(f"{b:.4f}" for b in its[:4]), *(f"{s:.0%}" if s else "" for s in shares)]
        )
    briers = "Without", "With", "True, without", "True, with"
    print_table(["Clinic", *briers, "Share", "Estimates covered", "Odds ratios covered"], rows)


def print_contests():
    names = ["Colicast", "Logistic regression", "Random forest"]
    results = {
        (design, count): contest(design, count, draws=15)
        for design in ("Lactate, by its logarithm", "Four findings and the noise")
        for count in (60, 150, 400)
    }
    rows = [[*setting, *(f"{b:.4f}" for b in briers)] for setting, briers in results.items()]
    print_table(["Clinic", "Cases", *names], rows)
    return dict(zip(names, results["Lactate, by its logarithm", 150], strict=True))


def print_hospitals(patients):
    names = ["Unadapted", "Afresh", "Adapted, without it", "Colicast, adapted"]
    results = {site: hospital(patients, site, draws=12) for site in patients["site"].unique()}
    results["Mean"] = np.mean(list(results.values()), axis=0)
    rows = [[site, *(f"{b:.3f}" for b in briers)] for site, briers in results.items()]
    print_table(["Hospital held out", *names], rows)
    print(f"Just like the base, adapting costs {cost_of_adapting(patients, draws=30):.4f}.")
    return dict(zip(names, results["Mean"], strict=True))


if __name__ == "__main__":
    print_gains()
    charts = {"Brier score: 150 simulated cases with lactate": print_contests()}
    if samples := os.environ.get("COLICAST_SAMPLES"):
        charts["60 heart patients, chest pain new"] = print_hospitals(heart(Path(samples)))
    else:
        print(
            "Real outcomes were left out: COLICAST_SAMPLES names no folder with tables/heart.csv."
        )
    save_chart("own-findings", charts)
