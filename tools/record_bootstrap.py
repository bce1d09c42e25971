"""Records SciPy's interquartile means and bootstrap intervals of a fixed table, for the tests of a sweep's statistics.

Run from the repository's root: python tools/record_bootstrap.py
"""

from functools import partial
from pathlib import Path

import numpy as np
import scipy
from scipy import stats

TARGET = Path("rl-report/src/test/resources/dev/bellman/report/scipy-bootstrap.csv")
RESAMPLES = 1_000_000
TABLE = [
    [12.0, 500.0],
    [17.0, 500.0, 120.0],
    [-21.0, 18.5, 20.0, 19.25],
    [0.74, 0.71, 0.02, 0.69, 0.73],
    [500.0, 500.0, 487.3, 500.0, 212.9, 500.0, 455.1],
    [-163.0, -171.4, -1205.7, -148.2, -190.6, -155.9, -260.3, -177.7, -168.1, -142.5],
    [float((seed * 37) % 101) ** 1.5 for seed in range(23)],
]


def main() -> None:
    iqm = partial(stats.trim_mean, proportiontocut=0.25)
    lines = [f"# SciPy {scipy.__version__}, {RESAMPLES} resamples: scores, IQM, quantiles 2, 2.5, 3, 97, 97.5 and 98%"]
    for scores in TABLE:
        result = stats.bootstrap((scores,), iqm, n_resamples=RESAMPLES, method="percentile", vectorized=True, rng=1)
        below, above, under, over = np.percentile(result.bootstrap_distribution, [2, 3, 97, 98])
        low, high = result.confidence_interval
        figures = [iqm(scores), below, low, above, under, high, over]
        lines.append(",".join([" ".join(map(repr, scores)), *(repr(float(figure)) for figure in figures)]))
    TARGET.parent.mkdir(parents=True, exist_ok=True)
    TARGET.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
