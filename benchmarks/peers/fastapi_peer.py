"""FastAPI with a scikit-learn pipeline. Each route is async and declares its return type."""

import joblib
import numpy as np
from fastapi import FastAPI
from pydantic import BaseModel

app, model, named = FastAPI(), joblib.load("model.joblib"), joblib.load("named.joblib")


class Horses(BaseModel):
    instances: list[list[float]]


class NamedHorses(BaseModel):
    instances: list[dict]


@app.post("/predict")
async def predict(horses: Horses) -> list[float]:
    return model.predict_proba(np.array(horses.instances))[:, 1].tolist()


@app.post("/by_name")
async def by_name(horses: NamedHorses) -> list[float]:
    return named.predict_proba(horses.instances)[:, 1].tolist()
