"""The decision process of section 3: whether what is at the fovea is the memorised target."""

import numpy as np

from gazecast.maps.targeting.coarse_to_fine import SaliencyImage
from gazecast.maps.targeting.distance import match_of
from gazecast.maps.targeting.settings import TargetingSettings

FOVEA_RADIUS_DEG = 0.75
"""The paper's central 1.5 degrees."""
AS_GOOD = 0.002
"""Correlations that differ by less are equal."""


def fovea_radius_px(ppd: float, target_side_px: float) -> float:
    """A target that is small beside the fovea counts as foveated only once the eyes are on it."""
    return min(FOVEA_RADIUS_DEG * ppd, target_side_px / 4)


def foveal_match(finest: SaliencyImage, fixation: np.ndarray, radius_px: float) -> float:
    """The best correlation with the memorised vectors, over all scales, within the fovea."""
    rows, columns = finest.distances.shape
    across, down = (finest.pixels(np.arange(count)) - at for count, at in zip((columns, rows), fixation, strict=True))
    radius_px = max(radius_px, finest.cell_px, np.hypot(np.abs(across).min(), np.abs(down).min()))
    is_near = np.abs(down) <= radius_px, np.abs(across) <= radius_px
    is_foveal = np.hypot(down[is_near[0], None], across[is_near[1]]) <= radius_px
    return float(match_of(finest.distances[np.ix_(*is_near)][is_foveal].min()))


def needed_match(finest: SaliencyImage, settings: TargetingSettings) -> float:
    """What ends the search. With `corrects`, a look-alike does not while another place is more like the target."""
    return max(settings.threshold, finest.best_match - AS_GOOD) if settings.corrects else settings.threshold
