import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real benchmark rows, which the repository may not hold."""
    folder = Path(os.environ.get("HOOFBEATS_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no real rows here: set HOOFBEATS_TEST_DATA to their folder")
    return folder
