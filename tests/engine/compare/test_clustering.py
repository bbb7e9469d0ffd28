import numpy as np
import pytest

from roadjury.engine.compare.clustering import CLUSTERINGS, WARD_SAMPLE, cluster_styles


@pytest.mark.parametrize("method", CLUSTERINGS)
def test_three_plain_clusters_are_found_and_named_from_mild_to_harsh(method):
    random = np.random.default_rng(0)
    style = random.choice(3, WARD_SAMPLE + 500, p=[0.3, 0.5, 0.2])
    points = style[:, None] - 1 + random.normal(0, 0.1, (len(style), 4))
    assert (cluster_styles(points, method) == style).all()
