"""Read, score and write a CSV file with polars and the pipeline that pandas_peer.py fitted.

Usage: HORSES MODEL OUT.
"""

import sys

import joblib
import polars as pl

source, model_path, out = sys.argv[1:]
horses = pl.read_csv(source, infer_schema_length=10_000, schema_overrides={"id": pl.String})
survival = joblib.load(model_path).predict_proba(horses)[:, 1]
horses.with_columns(survival_probability=survival).write_csv(out)
