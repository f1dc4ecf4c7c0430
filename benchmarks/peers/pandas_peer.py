"""Read, score and write a CSV file or a workbook with pandas and a scikit-learn pipeline.

Usage: fit CASES MODEL, or score HORSES MODEL OUT.
"""

import sys

import joblib
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

action, source, model_path, *out = sys.argv[1:]
if action == "fit":
    cases = pd.read_csv(source)
    columns = make_column_transformer(
        (
            make_pipeline(SimpleImputer(), StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    model = make_pipeline(columns, LogisticRegression(C=0.02))
    joblib.dump(model.fit(cases.drop(columns=["id", "outcome"]), cases["outcome"]), model_path)
else:
    horses = pd.read_excel(source) if source.endswith(".xlsx") else pd.read_csv(source)
    horses["survival_probability"] = joblib.load(model_path).predict_proba(horses)[:, 1]
    (horses.to_excel if out[0].endswith(".xlsx") else horses.to_csv)(out[0], index=False)
