"""Recognises the parts of sign-in pages."""

import re
from dataclasses import dataclass

from tabwright_plugin import Failure, page


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


ENTER = r"(sign|log) ?-?(in|on)|anmelden|einloggen|se connecter|connexion|iniciar sesi[oó]n|accedi|entrar|inloggen"
SIGN_IN = words(rf"^({ENTER}|continue with)\b")
SIGN_IN_PAGE = words(rf"{ENTER}|\bsso\b|/auth|/session|two.?(factor|step)|2fa|mfa|otp|verif")
SIGN_OUT = words(r"^((sign|log) ?-?(out|off)|abmelden|(se )?d[eé]conne|cerrar sesi[oó]n|uitloggen)")
SSO = words(
    r"\bsso\b|single sign|\bsaml\b|\boidc\b|openid|okta|keycloak|entra\b|azure|(company|corporate|work) (acc|log)"
)
SUBMIT = words(rf"^({ENTER}|next|continue|verify( code)?|submit|confirm|weiter|suivant|continuar|siguiente)\W*$")
USERNAME = words(r"user|e-?mail|login|account|identifi|benutzer|usuario|utilisateur")
ONE_TIME = words(r"one.?time|otp|2fa|mfa|two.?(factor|step)|authenticat\w+ code|verification.?code|\botc\b")
CODE = words(r"code|token|digit")
STAY = words(r"(stay|keep me|remain) (signed|logged) in\?")
NO = words(r"^(no|not now)\b")

BUTTONS = "button, a[href], input[type=submit], input[type=button], [role=button]"
COMPLAINTS = "[role=alert], [aria-live=assertive], .error, .alert-danger, .alert-error, .flash-error, #error"


@dataclass
class Form:
    username: page.Element | None
    password: page.Element | None
    code: page.Element | None


def is_usable(element: page.Element) -> bool:
    # Providers park decoy fields off screen, or shrink them, for password managers to fill.
    box = element.bounds
    shown = "visible" in element.states and box.width > 2 and box.height > 2 and box.x + box.width > 0
    locked = "disabled" in element.states or "readonly" in element.attributes
    return shown and not locked and element.attributes.get("aria-hidden") != "true"


def usable(target: str) -> list[page.Element]:
    return [element for element in page.find(target, limit=500) if is_usable(element)]


def first(target: str) -> page.Element | None:
    return next(iter(usable(target)), None)


def button(name: re.Pattern[str]) -> page.Element | None:
    return next((found for found in usable(BUTTONS) if name.search(found.name)), None)


def holds(condition: str, within: float = 0.05) -> bool:
    try:
        page.wait_for(condition, timeout=within)
    except Failure as failure:
        if failure.code != "timeout":
            raise
        return False
    return True


def takes_input(box: page.Element) -> bool:
    return not holds(f"gone:{box.target}") and first(box.target) is not None


def read_form(sure: bool) -> Form:
    """Unless `sure` that this is a sign-in page, a newsletter or coupon box must not count."""
    form = Form(None, None, None)
    unknown = []
    for box in usable("input"):
        kind = box.attributes.get("type", "text").lower()
        autocomplete = box.attributes.get("autocomplete", "")
        label = " ".join([box.name, autocomplete, *(box.attributes.get(key, "") for key in ("name", "id"))])
        if kind not in ("text", "email", "tel", "number", "password") or "search" in label.lower():
            continue
        if ONE_TIME.search(label):
            form.code = form.code or box
        elif kind == "password":
            form.password = form.password or box
        elif not form.password and (kind == "email" or USERNAME.search(label)):
            form.username = box
        elif sure and (CODE.search(label) or box.attributes.get("maxlength") in ("1", "6")):
            form.code = form.code or box
        elif not form.password:
            unknown.append(box)
    if form.password and not form.username and unknown:
        form.username = unknown[-1]
    if form.username and not (sure or form.password or "username" in form.username.attributes.get("autocomplete", "")):
        form.username = None
    return form


def submit_button(box: page.Element) -> page.Element | None:
    """The nearest one from the box downwards, and so not the Sign in of the page's header."""
    below = [found for found in usable(BUTTONS) if found.bounds.y + found.bounds.height > box.bounds.y]
    named = [found for found in below if SUBMIT.search(found.name)]
    return min(named, key=lambda found: (found.tag == "a", found.bounds.y), default=None)


def stay_signed_in() -> page.Element | None:
    return button(NO) if STAY.search(page.content("text")) else None


def looks_like_sign_in() -> bool:
    here = page.current()
    return bool(SIGN_IN_PAGE.search(f"{here.url.partition('?')[0]} {here.title}"))


def asks_to_sign_in() -> bool:
    form = read_form(sure=False)
    return bool(form.password or form.code or button(SIGN_IN))


def offers_sign_out() -> bool:
    return any(SIGN_OUT.search(found.name or found.text) for found in page.find(BUTTONS, limit=500))


def complaint() -> str:
    return " ".join(dict.fromkeys(found.text for found in usable(COMPLAINTS) if found.text))[:300]


def describe() -> str:
    # The query holds the flow's tokens, which a model has no use for.
    said = complaint() or " ".join(page.content("text").split())[:200]
    return f'{page.current().url.partition("?")[0]}, which says "{said}"'
