import json
from pathlib import Path

import matplotlib.pyplot as plt
import pytest


@pytest.fixture(scope="session")
def recorded():
    """What R drew and computed, from record.R."""
    return json.loads(Path(__file__).with_name("recorded.json").read_text(encoding="utf-8"))


@pytest.fixture
def marks():
    return lambda axes, gid: axes.findobj(lambda artist: artist.get_gid() == gid)


@pytest.fixture(autouse=True)
def figures_render_and_close():
    plt.close("all")
    yield
    for number in plt.get_fignums()[-1:]:
        plt.figure(number).draw_without_rendering()
    plt.close("all")
