import pytest
from support import simulate


@pytest.fixture(scope="session")
def odd_events(tmp_path_factory):
    """Six events of the Open Data Detector at 3 T, where its nominal field is 2 T."""
    options = "--detector odd --field 3 --events 6 --process gun --count 30 --secondaries 0 --pileup 2"
    return simulate(tmp_path_factory.mktemp("odd"), *options.split())
