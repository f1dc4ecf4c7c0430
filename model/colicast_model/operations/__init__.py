"""Predict, evaluate and train. Every door calls these: an input and a model in, an answer out."""
