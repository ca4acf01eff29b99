"""How well intervals and the probability of being best hold for simulated experts.

Each expert knows the true weights up to a normal error in the logarithm of each ratio, and answers
on the scale of 1/9 to 9.
"""

import numpy as np

from etalonic import ahp
from etalonic.ahp.scale import nearest_step

TRIALS = 500


def trial(random, n, error):
    truth = np.exp(random.uniform(0, np.log(6), n))
    truth /= truth.sum()
    ratios = truth[:, None] / truth * np.exp(random.normal(0, error, (n, n)))
    answers = np.where(np.tri(n), np.nan, np.vectorize(nearest_step, [float])(ratios))
    study = ahp.Study(criteria=[*map(str, range(n))], experts=[ahp.Expert({"criteria": answers})])
    decision = ahp.decide(study)
    found, best = decision.comparisons["criteria"].assessment.competence, decision.weights.argmax()
    covered = np.mean((found.lower <= truth) & (truth <= found.upper))
    return covered, decision.probabilities[best], best == truth.argmax()


if __name__ == "__main__":
    print("| Items | Error | Intervals that cover | Stated probability | Truly best |")
    print("|--:|--:|--:|--:|--:|")
    for n in (3, 5, 9):
        for error in (0.15, 0.5):
            random = np.random.default_rng(n)
            means = np.mean([trial(random, n, error) for _ in range(TRIALS)], 0)
            print(f"| {n} | {error} | " + " | ".join(f"{mean:.0%}" for mean in means) + " |")
