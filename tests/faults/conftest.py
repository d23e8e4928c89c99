import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest


# Used by every test so that it is made before the hosts, and removed after them.
@pytest.fixture(autouse=True)
def scratch() -> Iterator[Path]:
    """A TMPDIR for one test's hosts. Its path is short, since Chromium makes a socket in it."""
    with tempfile.TemporaryDirectory(prefix="tw-") as folder:
        yield Path(folder)
