from contextlib import ExitStack
from functools import partial

import pytest

from tests.plugins.building import TOOLCHAINS, built, new_home
from tests.support import Host, Server, tabwright


def compiled(host):
    """Waits out the compiler, which may take longer than a step is given."""
    host.write({"tabs": {}})
    host.read(timeout=900)
    return host


@pytest.fixture
def home(tmp_path):
    return new_home(tmp_path / "home")


@pytest.fixture
def author(home, tmp_path):
    """Runs commands as an author does, in an empty folder outside the repository."""
    (tmp_path / "work").mkdir()
    command = partial(tabwright, home=home, env=TOOLCHAINS, cwd=tmp_path / "work", timeout=900)
    command.folder = tmp_path / "work"
    return command


@pytest.fixture(scope="session")
def anywhere(tmp_path_factory):
    """One host with the bundled plugins that work on any site."""
    flags = [f"--plugin={built(f'plugins/{name}')}" for name in ("tables", "article", "collect", "consent")]
    with Host(*flags, "--approve", home=new_home(tmp_path_factory.mktemp("home"))) as host:
        yield compiled(host)


@pytest.fixture
def on_page(anywhere, server):
    """Opens some HTML in that host, and returns the host."""

    def on_page(html, path=None):
        anywhere.do("navigate", url=server.page(html, path))
        return anywhere

    return on_page


@pytest.fixture(scope="module")
def site():
    """A server whose origin lasts as long as the plugin settings that name it."""
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def start_plugin(tmp_path_factory):
    """Starts a host with one plugin, its settings, and secrets as {name: (value, origin)}."""
    with ExitStack() as hosts:

        def start_plugin(folder, *flags, settings, secrets=None):
            home = new_home(tmp_path_factory.mktemp("home"))
            for name, (value, origin) in (secrets or {}).items():
                stored = tabwright("secret", "set", name, "--origin", origin, stdin=value, home=home)
                assert stored.returncode == 0, stored.stderr
            sets = [f"--set={key}={value}" for key, value in settings.items()]
            return compiled(hosts.enter_context(Host("--plugin", built(folder), "--approve", *flags, *sets, home=home)))

        yield start_plugin
