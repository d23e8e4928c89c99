import pytest

# An invitation with the same words as a banner, which must never be answered.
PAGE = """<div><div><p>Bake cookies with the team on Friday?</p><button onclick="note('invitation')">Accept</button>
<button onclick="note('invitation')">Decline</button></div><footer><a href=/policy>Cookie policy</a></footer></div>"""
WORDS = "We use cookies to improve this site."


def buttons(*labels, then="this.closest('[data-banner]').remove()"):
    return "".join(f'<button onclick="note(this.textContent); {then}">{label}</button>' for label in labels)


def banner(text, *labels, attributes=""):
    return f"<div data-banner {attributes}><p>{text}</p><div>{buttons(*labels)}</div></div>"


BANNERS = {
    "unnamed": (banner(WORDS, "Accept all", "Reject all"), "Reject all"),
    "named": (banner("Cookies?", "OK", "No thanks", attributes="class=CookieBar"), "No thanks"),
    "named, with no word of cookies": (
        banner("May we enable some services?", "That's ok", "I decline", attributes="id=cookie-notice"),
        "I decline",
    ),
    "a dialog that only mentions them": (banner("Cookie time!", "Yum", "Deny", attributes="role=dialog"), "Deny"),
    "only necessary": (
        banner(WORDS, "Accept all cookies", "Accept only necessary", attributes="role=dialog"),
        "Accept only necessary",
    ),
    "German": (banner("Diese Website verwendet Cookies.", "Alle akzeptieren", "Nur notwendige"), "Nur notwendige"),
    "French": (
        banner("Nous utilisons des cookies.", "Tout accepter", "Continuer sans accepter →"),
        "Continuer sans accepter →",
    ),
    "a platform's button in any language": (
        "<div data-banner>Vafrakökur<button id=onetrust-reject-all-handler "
        'onclick="note(this.textContent); this.parentNode.remove()">Hafna</button></div>',
        "Hafna",
    ),
    "in a shadow root": (
        f"<div><template shadowrootmode=closed>{banner(WORDS, 'Allow', 'Deny')}</template></div>",
        "Deny",
    ),
    "buttons by their listeners alone": (
        f"<div class=cookie-bar id=bar><p>{WORDS}</p><span>Accept</span> <span>Reject</span></div>"
        "<script>bar.addEventListener('click', (event) => { note(event.target.textContent); bar.remove() })</script>",
        "Reject",
    ),
    "a polite no": (banner("Wir verwenden Cookies.", "Einverstanden", "Nein, danke"), "Nein, danke"),
    "late": (
        f"<template id=t>{banner(WORDS, 'Agree', 'Disagree')}</template>"
        "<script>setTimeout(() => document.body.append(t.content), 900)</script>",
        "Disagree",
    ),
}


@pytest.mark.parametrize(("html", "pressed"), BANNERS.values(), ids=BANNERS)
def test_declines(on_page, server, html, pressed):
    assert on_page(PAGE + html).do("consent_decline", wait_ms=10_000)["data"] == {"declined": True, "steps": [pressed]}
    assert server.notes == [pressed]


def test_in_another_sites_frame(on_page, server, other_server):
    answer = buttons("Accept", "Reject", then="parent.postMessage(0, '*')")
    frame = other_server.page(f"<p>We and our 812 partners store information.</p>{answer}", cross_site=True)
    host = on_page(f"{PAGE}<iframe id=f src={frame}></iframe><script>onmessage = () => f.remove()</script>")
    assert host.do("consent_decline", wait_ms=10_000)["data"]["declined"]
    assert (server.notes, other_server.notes) == ([], ["Reject"])


def test_through_the_settings(on_page, server):
    host = on_page(
        f"""{PAGE}<div id=bar><p>{WORDS}</p>{buttons("Accept all")}
        <button onclick="bar.remove(); panel.showModal()">Manage preferences</button></div>
        <dialog id=panel><label><input type=checkbox checked disabled>Necessary</label>
        <label><input type=checkbox id=stats checked hidden>Analytics</label><label><input type=checkbox>Video</label>
        <button role=switch id=ads aria-checked=true onclick="this.ariaChecked = false">Marketing</button>
        <div>{buttons("Accept all")}<button onclick="note([stats.checked, ads.ariaChecked]); panel.close()">Save choices
        </button></div></dialog>"""
    )
    assert host.do("consent_decline")["data"]["declined"]
    assert server.notes == [[False, "false"]]


def test_switches_in_the_banner_itself(on_page, server):
    host = on_page(
        f"""{PAGE}<div data-banner><p>{WORDS}</p><label><input type=checkbox id=ads checked>Marketing</label>
        {buttons("Allow all")}<button onclick="note(ads.checked); parentNode.remove()">Allow selection</button></div>"""
    )
    assert host.do("consent_decline")["data"]["steps"] == ["Marketing: off", "Allow selection"]
    assert server.notes == [False]


def test_a_buttons_words_count_beside_its_label(on_page, server):
    on_page(banner(WORDS, "Reject").replace("<button", "<button aria-label='Hide this'")).do("consent_decline")
    assert server.notes == ["Reject"]


def test_radio_buttons(on_page, server):
    host = on_page(
        f"""<div class=cookies><p>{WORDS}</p>Analytics <label><input type=radio name=a id=on checked>On</label>
        <label><input type=radio name=a>Off</label>{buttons("Allow all")}
        <button onclick="note(on.checked); parentNode.remove()">Save</button></div>"""
    )
    assert host.do("consent_decline")["data"]["steps"] == ["Off", "Save"]
    assert server.notes == [False]


def test_choices_that_it_cannot_see_are_not_saved(on_page, server):
    host = on_page(
        f"""<div class=cookies><p>{WORDS}</p><button onclick="panel.showModal()">Settings</button></div>
        <dialog id=panel data-banner><p>Marketing <i class="toggle on"></i></p>{buttons("Save")}</dialog>"""
    )
    assert '"Settings" was opened' in host.fails("consent_decline")["error"]
    assert server.notes == []


def test_a_link_that_only_explains_is_a_failure(on_page):
    host = on_page(f"<div><p>{WORDS}</p><a href='?how'>Opt out</a></div>")
    assert "still there" in host.fails("consent_decline")["error"]


@pytest.mark.parametrize(
    "labels",
    [["Got it"], ["Close"], ["Accept", "Reject and subscribe"], ["Accept", "Continue without changing anything"]],
)
def test_never_accepts(on_page, server, labels):
    assert on_page(PAGE + banner(WORDS, *labels)).fails("consent_decline")["code"] == "cannot-decline"
    assert server.notes == []


def test_a_button_that_does_nothing_is_a_failure(on_page):
    host = on_page(f"<div><p>{WORDS}</p><button>Reject</button></div>")
    assert "still there" in host.fails("consent_decline")["error"]


OTHERS = {
    "none": "",
    "hidden": banner(WORDS, "Reject", attributes="hidden"),
    "an app that asks for access": banner("See its privacy policy.", "Allow", "Deny", attributes="class=consent"),
}


@pytest.mark.parametrize("html", OTHERS.values(), ids=OTHERS)
def test_no_banner(on_page, server, html):
    assert on_page(PAGE + html).do("consent_decline", wait_ms=0)["data"]["declined"] is False
    assert server.notes == []
