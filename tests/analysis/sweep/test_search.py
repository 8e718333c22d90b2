"""The search against SciPy's differential evolution. scripts/shortfall.py tries many more cases."""

import pytest

from support.evolution import shortfalls
from support.spacecraft import varied_case
from support.validation import Comparison
from torquebudget import load_case
from torquebudget.analysis.budget.allowance import SEARCH_ALLOWANCE


@pytest.mark.parametrize("seed", [101, 105])
def test_evolution_finds_the_searchs_demands_and_nothing_beyond_the_allowance(seed):
    found = shortfalls(load_case(varied_case(seed)), seed, population=100, generations=100)

    comparison = Comparison("Search for the demands", "SciPy's differential evolution")
    comparison.within(list(found.values()), SEARCH_ALLOWANCE - 1)
