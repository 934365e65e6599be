import pytest
from support.site import Site

from annotator.capture import sources
from annotator.capture.browser import Browser
from annotator.capture.guard import Network

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"


async def stand_in_resolver(host):
    """Names under .test stand for the internet, which 127.0.0.2 plays. No real name is looked up."""
    if host in (PUBLIC, PRIVATE):
        return [host]
    if host == "inside.test":
        return [PRIVATE]
    if host.endswith(".test"):
        return [PUBLIC]
    raise OSError


@pytest.fixture(scope="session")
def capture_url():
    network = Network(
        local_hosts=frozenset([PRIVATE]), delay=0, resolve=stand_in_resolver, is_public=PUBLIC.__eq__
    )
    with Browser(network) as browser:
        yield lambda url: browser.capture(sources.from_url(url))


@pytest.fixture
def internet():
    served = Site("127.0.0.2")
    served.origin = f"http://news.test:{served.port}"
    yield served
    served.close()
