"""The bundled constants against people who searched for pedestrians."""

import numpy as np
import pytest

import gazecast
from validation import fit_detection, pedestrians


def test_a_path_reaches_a_box_once_it_has_come_within_a_degree():
    photograph = pedestrians.Photograph(np.array([(100, 100), (120, 160.0)]), [])
    paths = [[(400, 300), (153, 130)], [(400, 300), (155, 130), (140, 185), (0, 0)], [(400, 300)] * 4 + [(110, 110)]]
    assert photograph.shares(list(map(np.array, paths))) == pytest.approx([1 / 3, 2 / 3, 2 / 3])


def test_simulated_observers_reach_pedestrians_as_soon_as_people_do(third_party):
    shown = pedestrians.photographs()[::3]
    fitting = fit_detection.Fitting(shown, pedestrians.twins_of(shown))
    shares = fitting.simulated(gazecast.Detection(), fitting.everyone)
    assert shares.mean(axis=0) == pytest.approx(fitting.people.mean(axis=0), abs=0.06)
    assert (
        fitting.gap(shares) < 0.1 < 0.3 < fitting.gap(fitting.simulated(gazecast.Detection(rate=0), fitting.everyone))
    )
