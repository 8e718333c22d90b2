"""Print how what is recombined from one sweep compares with new sweeps. Above 1 is harsher.

    python scripts/check_recombination.py estimates SEED FIRST COUNT
    python scripts/check_recombination.py montecarlo CASE SAMPLES [SEED]

The first edits the workbooks of COUNT random missions in ironcalc, alone and in combination, and
runs each edited file. It exits with 1 if an estimate is milder than the run. The second sweeps
SAMPLES of a Monte Carlo run's 10,000. It exits with 1 if one is more than 3 % off, or if a margin
is milder on average.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
os.environ["TORQUEBUDGET_CACHE"] = "off"

from support.edits import COMPARED, Sheet, harshness
from support.missions import mission
from support.recombination import ESTIMATED, estimated_edits, over_new_sweeps, sampled
from torquebudget import load_case, run, write_workbook


def show(*cells):
    print(
        "|", " | ".join(f"{c:.3f}" if isinstance(c, float) else c for c in cells), "|", flush=True
    )


def estimates(seed, first, count):
    show("Mission", "Edited", "Least", "", "Most", "")
    least = []
    for index in range(int(first), int(first) + int(count)):
        case, rng = load_case(mission(int(seed), index)), random.Random(f"{seed} {index}")
        with tempfile.TemporaryDirectory() as folder:
            sheet = Sheet(write_workbook(case, Path(folder, "budget.xlsx")))
            # The least is shown of these, since many other figures are exact.
            used = ["peak_disturbance", "holding_torque", "holding_momentum", "total_worst_case"]
            used += ["dumping_dipole"] if case.torquer_dipole else []
            compared = COMPARED | dict.fromkeys(used, 1)
            followed = [kind for kind in ESTIMATED if is_followed(sheet, case, kind)]
            for kinds in (*([k] for k in rng.sample(followed, 2)), followed, followed):
                with sheet.typed_in(estimated_edits(sheet, case, kinds, rng)):
                    if (verdict := sheet.value("verdict")).startswith("STALE"):
                        show(str(index), ", ".join(kinds), verdict)
                        continue
                    ratios = harshness(
                        sheet.value, sheet.save(Path(folder, "edited.xlsx")), compared
                    )
                low, high = min(used, key=ratios.get), max(ratios, key=ratios.get)
                show(str(index), ", ".join(kinds), ratios[low], low, ratios[high], high)
                least.append(min(ratios.values()))
    return min(least) < 1 - 1e-9


def is_followed(sheet, case, kind):
    """With burns or a bias, some of these are STALE."""
    with sheet.typed_in(estimated_edits(sheet, case, [kind], random.Random(0))):
        return "has changed" not in sheet.value("verdict")


def monte_carlo(source, count, seed=1):
    case = load_case(source)
    run(case)
    start = time.process_time()
    result = sampled(case, int(seed))
    middle = time.process_time()
    ratios = over_new_sweeps(case, result, int(count))
    each = (time.process_time() - middle) / int(count)
    show("Figure", "Least", "Mean", "Most")
    for name, own in ratios.items():
        show(name, own.min(), own.mean(), own.max())
    print(f"{result.samples:,} samples took {1 + (middle - start) / each:.1f} runs' time.")
    is_milder = any(own.mean() < 1 for name, own in ratios.items() if name.endswith("_ratio"))
    return is_milder or any(abs(own - 1).max() > 0.03 for own in ratios.values())


if __name__ == "__main__":
    sys.exit(int({"estimates": estimates, "montecarlo": monte_carlo}[sys.argv[1]](*sys.argv[2:])))
