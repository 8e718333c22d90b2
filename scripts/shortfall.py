"""Print how far the sweep's search falls short of SciPy's differential evolution.

    python scripts/shortfall.py FIRST_SEED COUNT

Each seed stands for a random spacecraft, orbit and modes. A plus sign means that evolution found
more. Exits with 1 if it found more than the demands' allowance covers.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.evolution import DEMANDS, shortfalls
from support.spacecraft import varied_case
from torquebudget import load_case
from torquebudget.analysis.budget.allowance import SEARCH_ALLOWANCE


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def percentages(shares):
    return (f"{100 * share:+.2f} %" for share in shares)


def main(first, count):
    show("Seed", "Modes", *DEMANDS)
    show(*["---"] * (2 + len(DEMANDS)))
    rows = []
    for seed in range(first, first + count):
        case = load_case(varied_case(seed))
        rows.append(list(shortfalls(case, seed).values()))
        show(str(seed), ", ".join(mode.name for mode in case.modes), *percentages(rows[-1]))
    largest = [max(column) for column in zip(*rows, strict=True)]
    show("Largest", "", *percentages(largest))
    return int(1 + max(largest) > SEARCH_ALLOWANCE)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*map(int, sys.argv[1:])))
