import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

import compsent
from compsent.evaluation.confidence import Claims, calibrated_anew, is_calibrated


@pytest.fixture
def claims():
    draw = np.random.default_rng(0)
    probabilities = draw.integers(100, size=3000) / 100 + 0.005  # with ties
    return Claims(probabilities, draw.random(3000) < probabilities)


def test_each_point_is_that_of_a_threshold(claims):
    precisions, recalls, thresholds = precision_recall_curve(claims.right, claims.probabilities)
    coverages = [(claims.probabilities >= threshold).mean() for threshold in thresholds]
    expected = {tuple(point) for point in np.round([coverages, recalls[:-1], precisions[:-1]], 9).T}
    found = [tuple(point) for point in np.round(claims.by_threshold(), 9).T]
    assert set(found) <= expected
    assert len(found) > 90
    assert found[-1][:2] == (1, 1)


def test_tenths_equal_scikit_learns(claims):
    said, right, counts = claims.by_tenth()
    expected = calibration_curve(claims.right, claims.probabilities, n_bins=10)
    assert np.allclose([right, said], expected)
    assert counts.sum() == 3000


def test_calibrating_margins_anew_changes_no_label(demo):
    found = compsent.compare(demo, "mix,fk:order=4", folds=2, jobs=1)
    assert [is_calibrated(found.judge, result) for result in found.results] == [False, True]
    before, after = found.results[0].outcome, calibrated_anew(found.judge, found.results[0])
    assert np.array_equal(before.predicted, after.predicted)
    assert after.probabilities.max(axis=1).mean() == pytest.approx(
        found.results[0].accuracy, abs=0.06
    )
