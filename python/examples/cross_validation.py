"""Compares polynomial densities with a normal one, by their log-likelihood on held-out rows."""

import numpy as np
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import cross_val_score

import orthant

if __name__ == "__main__":
    # Waiting times in minutes, in two clusters.
    random = np.random.default_rng(1)
    X = random.normal(random.choice([55.0, 80.0], size=(3000, 1)), 6.0)

    models = {
        "normal": GaussianMixture(1),
        "degree 3": orthant.PolynomialDensity(degree=3, method="mle"),
        "automatic": orthant.PolynomialDensity(degree="auto"),
    }
    scores = {name: cross_val_score(model, X, cv=3).mean() for name, model in models.items()}
    for name, score in scores.items():
        print(f"{name:10}{score:8.3f} a row")
    assert scores["automatic"] > scores["normal"]
