"""ANOVA and EFFECTS against least squares in NumPy and SciPy's distributions."""
import itertools

import numpy as np
import pytest
from scipy import stats

from studies import report_lines


def journal_of(gpssmc, data, call, extra=""):
    """Runs the call on a matrix named Data, where NaN is UNSPECIFIED, and returns the report's rows."""
    cells = "".join(f"    Data[{','.join(str(i + 1) for i in index)}] = {value:.3f};\n"
                    for index, value in np.ndenumerate(data) if not np.isnan(value))
    model = gpssmc.write("analysis.gps", f"""
Data    MATRIX    ,{",".join(map(str, data.shape))}
        INITIAL   Data,UNSPECIFIED
{extra}
EXPERIMENT Analyse() BEGIN
{cells}
    DoCommand(Catenate("INITIAL X$Result,", {call}));
END;
        GENERATE  1
        TERMINATE 1
        CONDUCT   Analyse()
""")
    completed = gpssmc("report", model)
    completed.stdout += completed.stderr
    return [line.translate(str.maketrans("", "", "(),")).split() for line in report_lines(completed)]


def numbers_after(rows, *words):
    row = next(row for row in rows if tuple(row[:len(words)]) == words)
    return [float(word) for word in row[len(words):]]


def fit(data, terms):
    """The residual sum of squares and degrees of freedom, with a mean for each cell of each term."""
    indices = np.argwhere(~np.isnan(data))
    columns = [np.ones(len(indices))]
    for term in terms:
        levels = indices[:, list(term)]
        columns += [(levels == cell).all(axis=1) for cell in np.unique(levels, axis=0)]
    design, values = np.array(columns, dtype=float).T, data[~np.isnan(data)]
    solution, _, rank, _ = np.linalg.lstsq(design, values, rcond=None)
    return np.sum((values - design @ solution) ** 2), len(values) - rank


def sample(shape):
    return np.random.default_rng(1).normal(50, 10, shape).round(3)


@pytest.mark.parametrize("shape, replicates, order", [
    ((3, 5), 2, 1), ((4, 3), 1, 1), ((3, 4), 0, 1), ((2, 3, 4), 3, 2), ((2, 3, 3), 2, 1), ((3, 2, 3), 0, 2),
    ((2, 2, 3, 2), 4, 3)])
def test_anova_table(gpssmc, shape, replicates, order):
    data = sample(shape)
    rows = journal_of(gpssmc, data, f"ANOVA(Data,{replicates},{order})")
    factors = [axis for axis in range(len(shape)) if axis != replicates - 1]
    terms = [term for size in range(1, order + 1) for term in itertools.combinations(factors, size)]
    error, error_degrees = fit(data, terms)
    variance = error / error_degrees
    assert numbers_after(rows, "Error") == pytest.approx([error, error_degrees, variance], abs=6e-4)
    assert numbers_after(rows, "RESULT", "0") == pytest.approx([np.sqrt(variance)], abs=6e-4)
    for i, term in enumerate(terms):
        squares, degrees = np.subtract(fit(data, terms[:i]), fit(data, terms[:i + 1]))
        *figures, critical = numbers_after(rows, "".join("ABCDEF"[factors.index(axis)] for axis in term))
        assert figures == pytest.approx([squares, degrees, squares / degrees, squares / degrees / variance],
                                        abs=6e-4)
        assert critical == pytest.approx(stats.f.isf(0.05, degrees, error_degrees), abs=6e-3)


def test_anova_skips_unspecified_cells_but_not_zeros(gpssmc):
    data = sample((3, 5))
    data[0, 3:], data[1, 0] = np.nan, 0
    rows = journal_of(gpssmc, data, "ANOVA(Data,2,1)", "Data_Residuals TABLE ,-10,5,6")
    groups = [row[~np.isnan(row)] for row in data]
    error, degrees = fit(data, [(0,)])
    assert numbers_after(rows, "A")[3] == pytest.approx(stats.f_oneway(*groups).statistic, abs=6e-4)
    for level, group in enumerate(groups, 1):
        half = stats.t.isf(0.025, degrees) * np.sqrt(error / degrees / len(group))
        mean = group.mean()
        assert numbers_after(rows, f"A{level}") == pytest.approx(
            [len(group), mean, group.min(), group.max(), mean - half, mean + half], abs=6e-4)
    residuals = numbers_after([row for row in rows if len(row) == 4], "DATA_RESIDUALS")
    assert residuals == pytest.approx([0, np.sqrt(error / 12), 0], abs=6e-4)


def test_anova_refuses_a_design_that_is_not_orthogonal(gpssmc):
    data = sample((2, 2, 3))
    data[0, 0, 0] = np.nan
    rows = journal_of(gpssmc, data, "ANOVA(Data,3,1)")
    assert numbers_after(rows, "RESULT", "0") == [0]
    assert any("orthogonal" in row for row in rows)


def test_effects_of_a_half_fraction(gpssmc):
    data = sample((2, 2, 2, 2))
    signs = dict(zip("ABCD", np.indices(data.shape) * 2 - 1))
    data[np.prod(list(signs.values()), axis=0) < 0] = np.nan
    rows = journal_of(gpssmc, data, 'EFFECTS(Data,"I=ABCD")')
    groups = {frozenset(row[1::2]): float(row[0]) for row in rows if len(row) == 4 and row[2] == "="}
    expected = {frozenset(["Mean", "ABCD"]): np.nanmean(data)}
    for term in ("A", "B", "C", "D", "AB", "AC", "AD"):
        high = np.prod([signs[letter] for letter in term], axis=0) > 0
        alias = "".join(letter for letter in "ABCD" if letter not in term)
        expected[frozenset([term, alias])] = np.nanmean(data[high]) - np.nanmean(data[~high])
    assert groups == pytest.approx(expected, abs=6e-4)
