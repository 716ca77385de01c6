import numpy as np
import pytest
from sklearn.svm import LinearSVC

from compsent.backends.linear.mix.solver import solve


@pytest.mark.parametrize("tolerance", [0.05, 1e-4])
def test_agrees_with_liblinear_within_the_tolerance(tolerance):
    random = np.random.default_rng(0)
    data = random.normal(size=(80, 30)) / 5
    signs = np.sign(data[:, :3] + random.normal(size=(80, 3)) / 10)
    costs = random.uniform(0.5, 2, size=(80, 1))

    found = data.T @ solve(lambda a: data @ (data.T @ a), signs, costs, tolerance)

    for weights, column in zip(found.T, signs.T, strict=True):
        svm = LinearSVC(fit_intercept=False, tol=1e-10).fit(data, column, costs[:, 0])
        assert np.linalg.norm(weights - svm.coef_[0]) <= tolerance * np.linalg.norm(weights)


def test_no_data_gives_no_weights():
    assert not solve(np.zeros_like, np.array([[1.0], [-1.0]]), np.ones((2, 1))).any()
