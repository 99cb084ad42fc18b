"""How often the search gets a region wrong, on functions chosen for having several peaks."""

import mllib as ml
from mllib.progress import Progress
from tests.library.uneven import ONE_PARAMETER, TWO_PARAMETERS, missed

FIRST_SEED = 3 * 10**7  # far from the seeds that the tests use


def main() -> None:
    print("| Parameters | Samples | Wrong | Refused | Wrong in |\n|--:|--:|--:|--:|---|")
    for dimension, families, samples in [(1, ONE_PARAMETER, 500), (2, TWO_PARAMETERS, 80)]:
        wrong, refused, total = dict.fromkeys(families, 0), 0, len(families) * samples
        with Progress("searching", total) as progress:
            for family in families:
                for seed in range(FIRST_SEED, FIRST_SEED + samples):
                    try:
                        wrong[family] += bool(missed(family, seed))
                    except ml.LikelihoodError:
                        refused += 1
                    progress.tick()
        where = ", ".join(f"{f.__name__.replace('_', ' ')} ({n})" for f, n in wrong.items() if n)
        print(f"| {dimension} | {total:,} | {sum(wrong.values())} | {refused} | {where} |")
