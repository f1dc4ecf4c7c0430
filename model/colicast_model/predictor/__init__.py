"""A fitted model: encoding, imputation, scoring, explanations, and the answers made of them."""
