"""FastAPI with a scikit-learn pipeline. The route is async and declares its return type."""

import joblib
import numpy as np
from fastapi import FastAPI
from pydantic import BaseModel

app, model = FastAPI(), joblib.load("model.joblib")


class Horses(BaseModel):
    instances: list[list[float]]


@app.post("/predict")
async def predict(horses: Horses) -> list[float]:
    return model.predict_proba(np.array(horses.instances))[:, 1].tolist()
