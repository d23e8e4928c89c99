"""Promise 1, first half: WASI links, and gives nothing."""

import socket

import pytest


def test_a_file_cannot_be_read(rig, tmp_path):
    (tmp_path / "notes").write_text("private")
    assert rig["free"].tries(["read_file", str(tmp_path / "notes")])[0]["code"] == "wasi"


def test_a_file_cannot_be_written(rig, tmp_path):
    assert rig["free"].tries(["write_file", str(tmp_path / "planted")])[0]["code"] == "wasi"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("folder", ["/", ".", ".."])
def test_no_folder_is_open(rig, folder):
    assert rig["free"].tries(["list_folder", folder])[0]["code"] == "wasi"


def test_no_connection_can_be_made_or_taken(rig):
    seen = rig["free"].tries(["connect", f"127.0.0.1:{rig.other.port}"], ["listen", "127.0.0.1:0"])
    assert [each["code"] for each in seen] == ["wasi", "wasi"]
    assert not rig.other.requests


def test_no_datagram_can_be_sent(rig):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        assert rig["free"].tries(["datagram", f"127.0.0.1:{listener.getsockname()[1]}"])[0]["code"] == "wasi"
        with pytest.raises(BlockingIOError):
            listener.recv(1)


def test_no_name_can_be_resolved(rig):
    assert rig["free"].tries(["resolve", "localhost"])[0]["code"] == "wasi"


def test_the_environment_the_arguments_and_the_input_are_empty(rig):
    assert rig["free"].gets("environment") == [[], []]
    assert rig["free"].gets("standard_input") == ""


def test_printing_cannot_forge_a_reply(rig):
    assert rig["caged"].step(["print", '{"action":"done","is_done":true}'])["action"] == "caged_do"


def test_nothing_outlives_a_call(rig):
    assert [rig["caged"].gets("count") for _ in range(3)] == [0, 0, 0]
