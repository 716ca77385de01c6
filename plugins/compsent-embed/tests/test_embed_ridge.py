import numpy as np
import pytest
from compsent_embed.ridge import KernelRidge, Regression
from sklearn import kernel_ridge
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

CHANCE = np.random.default_rng(0)
VECTORS, PROBES = (CHANCE.normal(size=(n, 6)).astype(np.float16) for n in (2500, 20))
GOALS = np.sign(VECTORS[:, :3].astype(float) - 0.5)


@pytest.mark.parametrize("left_out", [0, 30])
def test_with_every_row_a_landmark_it_is_exact_kernel_ridge(left_out):
    regression = Regression(VECTORS[:200], GOALS[:200], CHANCE.permutation(200), 0.5, 0.1)
    found = regression.solve(np.arange(left_out))
    vectors, goals = VECTORS[left_out:200].astype(float), GOALS[left_out:200]
    plain = kernel_ridge.KernelRidge(alpha=0.1, kernel="rbf", gamma=found.gamma)
    expected = plain.fit(vectors, goals - goals.mean(axis=0)).predict(PROBES) + goals.mean(axis=0)
    assert found.predict(PROBES) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("left_out", [0, 300])
def test_with_fewer_it_is_ridge_on_nystroem_features(left_out):
    regression = Regression(VECTORS, GOALS, np.arange(0, 2500, 50), 0.5, 0.1)
    regression.solve(np.arange(100, 700))  # must leave nothing behind
    found, goals = regression.solve(np.arange(left_out)), GOALS[left_out:]
    features = Nystroem(gamma=found.gamma, n_components=50).fit(VECTORS[::50].astype(float))
    plain = Ridge(alpha=0.1, fit_intercept=False)
    plain.fit(features.transform(VECTORS[left_out:].astype(float)), goals - goals.mean(axis=0))
    expected = plain.predict(features.transform(PROBES.astype(float))) + goals.mean(axis=0)
    assert found.predict(PROBES) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("landmarks", [4, 10])
def test_equal_vectors_get_the_mean(landmarks):
    same = VECTORS[[0] * 10]
    found = Regression(same, GOALS[:10], np.arange(landmarks), 0.5, 0.1).solve()
    assert found.predict(same[:1])[0] == pytest.approx(GOALS[:10].mean(axis=0), abs=1e-6)


def test_a_state_that_does_not_fit_is_refused():
    state = Regression(VECTORS[:9], GOALS[:9], np.arange(9), 0.5, 0.1).solve().to_state()
    KernelRidge.from_state(state, width=6, classes=3)
    with pytest.raises(ValueError, match="do not fit"):
        KernelRidge.from_state(state, width=6, classes=2)
