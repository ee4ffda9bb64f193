"""Writes examples.json: what three of the examples should print, by NumPy. python3 tests/values/examples.py"""

import json
from pathlib import Path

import numpy as np


def table() -> list:
    at = np.arange(1_000_000)
    made = np.where(at % 97, 8 + 2 * (at % 5) + 9 * np.sin(at) * np.cos(at / 1000), np.nan)
    known = ~np.isnan(made)
    station, degrees = at[known] % 5, made[known]
    means = np.bincount(station, degrees) / np.bincount(station)
    return [[known.sum()], [(degrees < 0).sum()], means, np.quantile(degrees, [0.25, 0.5, 0.75]), np.histogram(degrees, 6, (-5, 25))[0]]


def heat() -> list:
    u, change, steps = np.zeros((33, 33)), 1, 0
    u[0] = 100
    while change >= 1e-4:
        inner = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
        change, steps = abs(inner - u[1:-1, 1:-1]).max(), steps + 1
        u[1:-1, 1:-1] = inner
    return [[steps], [u[16, 16]]]


def bodies() -> list:
    n, dt = 500, 0.01
    x, v = np.sin(np.arange(1, n + 1)[:, None] ** 2 * np.arange(1, 4)), np.zeros((n, 3))
    nearness = lambda x: 1 / np.sqrt(((x - x[:, None]) ** 2).sum(2, keepdims=True) + 0.01)
    energy = lambda: ((v**2).sum() / n - nearness(x).mean()) / 2
    before = energy()
    for _ in range(20):
        x = x + dt / 2 * v
        v = v + dt * ((x - x[:, None]) * nearness(x) ** 3).mean(1)
        x = x + dt / 2 * v
    return [[before, energy()], x[0]]


lines = {example.__name__: [[float(number) for number in line] for line in example()] for example in [table, heat, bodies]}
Path(__file__).with_suffix(".json").write_text(json.dumps(lines) + "\n")
