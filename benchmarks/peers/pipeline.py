"""Fit the model that every peer serves, in that peer's own environment. Run in its work folder."""

import sys

import joblib
import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

x, y = np.load("x.npy"), np.load("y.npy")
model = make_pipeline(SimpleImputer(missing_values=0), StandardScaler(), LogisticRegression(C=0.02))
joblib.dump(model.fit(x, y), "model.joblib")
np.save("expected.npy", model.predict_proba(x)[:, 1])

if sys.argv[1] == "mlflow":
    import mlflow.sklearn

    mlflow.sklearn.save_model(
        model,
        "mlflow-model",
        pyfunc_predict_fn="predict_proba",
        serialization_format="cloudpickle",
        pip_requirements=[],
    )
