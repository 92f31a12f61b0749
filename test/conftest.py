import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public test data, which is kept outside the repository."""
    folder = os.environ.get("MOTION_RESTORE_DATA")
    if not folder:
        pytest.skip("MOTION_RESTORE_DATA does not name the folder of public test data")
    return Path(folder)
