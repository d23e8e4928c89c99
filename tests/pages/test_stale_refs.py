"""A ref hits its own element or fails as `stale`. It never hits another."""

import pytest

from tests.pages.parts import button, frame

TWINS = """<ul id="list">
  <li><button onclick="note('first')">Delete</button><li><button onclick="note('second')">Delete</button></ul>"""


def refs(page):
    return {node.ref for node in page.nodes if "ref" in node.states}


@pytest.mark.parametrize(
    "change",
    ["list.insertAdjacentHTML('afterbegin', list.innerHTML.replaceAll('first', 'copy'))"]
    + ["list.append(list.firstElementChild)", "list.querySelector('button').textContent = 'Remove'"],
    ids=["inserted above", "moved", "renamed"],
)
def test_a_ref_follows_its_element(host, server, visit, change):
    first = visit(TWINS).all("button")[0].ref
    host.js(change)
    assert first in refs(host.snapshot())
    host.do("click", target=first)
    assert server.notes == ["first"]


@pytest.mark.parametrize(
    "change",
    ["list.firstElementChild.remove()", "list.innerHTML += ''", "list.replaceWith(list.cloneNode(true))"]
    + ["document.write(list.outerHTML), document.close()"],
    ids=["removed", "re-rendered", "cloned", "rewritten"],
)
def test_a_twin_does_not_inherit_a_ref(host, server, visit, change):
    first = visit(TWINS).all("button")[0].ref
    host.js(change)
    assert host.fails("click", target=first)["code"] == "stale"
    assert first not in refs(host.snapshot())
    assert server.notes == []


@pytest.mark.parametrize("leave", ["reload", "same site", "other site"])
def test_refs_end_with_their_document(host, server, visit, leave):
    before = visit(TWINS)
    if leave == "reload":
        host.do("reload")
    else:
        visit(TWINS, cross_site=leave == "other site")
    assert refs(before).isdisjoint(refs(host.snapshot()))
    assert host.fails("click", target=before.all("button")[0].ref)["code"] == "stale"
    assert server.notes == []


def test_going_back(host, server, visit):
    one = visit(button("One")).ref("One")
    two = visit(button("Two")).ref("Two")
    host.do("go_back")
    assert host.fails("click", target=two)["code"] == "stale"
    result = host.attempt("click", target=one)
    assert (result.get("code"), server.notes) in ((None, ["One"]), ("stale", []))
    host.do("click", target=host.snapshot().ref("One"))
    assert server.notes[-1] == "One"


def test_refs_outlive_a_change_of_route(host, server, visit):
    page = visit(button("Stay") + "<button onclick=\"history.pushState(0, '', '/next')\">Route</button>")
    host.do("click", target=page.ref("Route"))
    host.do("click", target=page.ref("Stay"))
    assert server.notes == ["Stay"]


@pytest.mark.parametrize("cross_site", [False, True])
def test_identical_frames_have_their_own_refs(host, server, visit, cross_site):
    url = server.page('<button onclick="note(location.hash)">Same</button>', cross_site=cross_site)
    left, right = visit(frame(url + "#left") + frame(url + "#right")).all("button")
    host.do("click", target=right.ref)
    host.do("click", target=left.ref)
    assert host.fails("click", target="text=Same")["code"] == "ambiguous"
    host.js("document.querySelector('iframe').remove()")
    assert host.fails("click", target=left.ref)["code"] == "stale"
    assert server.notes == ["#right", "#left"]


def test_a_ref_of_another_tab_never_hits_this_one(host, server):
    url = server.page('<button onclick="note(location.hash)">Same</button>')
    host.do("navigate", url=url + "#first")
    first = host.snapshot()
    host.do("navigate", url=url + "#second", new_tab=True)
    assert refs(first).isdisjoint(refs(host.snapshot()))
    result = host.attempt("click", target=first.ref("Same"))
    assert server.notes == ([] if "error" in result else ["#first"])


def test_a_row_that_is_replaced_as_the_pointer_arrives(host, server, visit):
    page = visit(
        TWINS + "<script>list.addEventListener('mouseover', () => list.children[0].remove(), {once: true})</script>"
    )
    host.fails("click", target=page.all("button")[0].ref)
    assert server.notes == []


@pytest.mark.parametrize(
    ("action", "params"),
    [("input", {"text": "x"}), ("hover", {}), ("select_dropdown", {"text": "x"}), ("scroll", {})]
    + [("snapshot", {}), ("extract", {}), ("screenshot", {}), ("dropdown_options", {})],
)
def test_every_action_knows_a_stale_ref(host, visit, action, params):
    field = visit("<input aria-label=Name>").ref("Name")
    host.js("document.body.innerHTML += ''")
    assert host.fails(action, target=field, **params)["code"] == "stale"


def test_the_dom_bears_no_trace(host, server, visit):
    visit(
        """<div id="app"><button>Go</button><input aria-label="Name"></div><script>
        new MutationObserver(changes => note(changes.length))
          .observe(app, {subtree: true, attributes: true, childList: true})</script>"""
    )
    page = host.snapshot()
    host.do("click", target=page.ref("Go"))
    host.do("input", target=page.ref("Name"), text="x")
    assert server.notes == []
