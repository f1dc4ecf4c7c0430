"""Fit the models that a peer serves, in that peer's own environment. Run in its work folder."""

import json
import sys
from pathlib import Path

import joblib
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

x, y = np.load("x.npy"), np.load("y.npy")
model = make_pipeline(SimpleImputer(missing_values=0), StandardScaler(), LogisticRegression(C=0.02))
joblib.dump(model.fit(x, y), "model.joblib")

# From objects with names and labels, this is quicker than a data frame and a ColumnTransformer.
horses = json.loads(Path("horses.json").read_text())
named = make_pipeline(DictVectorizer(sparse=False), StandardScaler(), LogisticRegression(C=0.02))
joblib.dump(named.fit(horses, y), "named.joblib")
np.savez(
    "expected.npz", values=model.predict_proba(x)[:, 1], names=named.predict_proba(horses)[:, 1]
)

if sys.argv[1] == "mlflow":
    import mlflow.sklearn

    mlflow.sklearn.save_model(
        model,
        "mlflow-model",
        pyfunc_predict_fn="predict_proba",
        serialization_format="cloudpickle",
        pip_requirements=[],
    )
