import numpy as np
import pytest
from sklearn.svm import LinearSVC

from compsent.backends.linear.mix.solver import solve


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("tolerance", [0.05, 1e-4])
def test_agrees_with_liblinear_within_the_tolerance(tolerance, warm):
    random = np.random.default_rng(0)
    data = random.normal(size=(80, 30)) / 5
    signs = np.sign(data[:, :3] + random.normal(size=(80, 3)) / 10)
    costs = random.uniform(0.5, 2, size=(80, 1))
    start = random.normal(size=signs.shape) if warm else None

    found = data.T @ solve(lambda a: data @ (data.T @ a), signs, signs * costs, tolerance, start)

    svm = LinearSVC(fit_intercept=False, tol=1e-10)
    best = np.column_stack([svm.fit(data, column, costs[:, 0]).coef_[0] for column in signs.T])
    assert np.linalg.norm(found - best) <= tolerance * np.linalg.norm(found)


def test_a_margin_that_is_past_its_target_pulls_no_weight():
    targets, costs = np.array([[3.0], [1.0]]), np.array([[0.5], [-0.5]])
    assert solve(np.copy, targets, costs, 1e-6).ravel() == pytest.approx([1.5, 0])


def test_no_data_gives_no_weights():
    signs = np.array([[1.0], [-1.0]])
    assert not solve(np.zeros_like, signs, signs, 0.05).any()
