"""Signs in to a site, directly or through single sign-on, with a password and a one-time code."""

import time
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import screen
from tabwright_plugin import Effects, Failure, Outcome, Plugin, context, input, navigation, page

# In seconds. How long a server gets to answer a form, and a page to show or redirect to one.
ANSWER_TIME = 15
REDIRECT_TIME = 1.5


@dataclass
class Settings:
    """One account.

    Attributes:
        url: A page of the site that asks for a sign-in.
        sso: The origins of the identity provider, such as login.example.com.
        password_secret: The secret that holds the password, if it is not named password.
        totp_secret: The secret that holds the authenticator's seed, if it is not named bu_2fa_code.
        signed_in: What shows only once signed in: a target, or url:GLOB.
        click: Targets to click when they show, such as text=Use an authenticator app.
    """

    url: str
    username: str
    sso: list[str] | str = field(default_factory=list)
    password_secret: str = "password"
    totp_secret: str = "bu_2fa_code"
    signed_in: str | None = None
    click: list[str] = field(default_factory=list)


plugin = Plugin(
    "login",
    description="Signs in to one site, through single sign-on and an authenticator code if it asks for them.",
    permissions=[
        "origin:{settings.url}",
        "origin:{settings.sso}",
        "secret:password",
        "secret:bu_2fa_code",
        "secret:{settings.password_secret}",
        "secret:{settings.totp_secret}",
        "read",
        "input",
        "navigate",
    ],
    settings=Settings,
)


@plugin.action(terminates_sequence=True, timeout_ms=120_000)
def sign_in() -> Outcome:
    """Signs in to the site that the operator set up, with the stored password and authenticator code."""
    attempt = Attempt(context.settings(Settings))
    try:
        attempt.run()
    except Failure as failure:
        if failure.needs and failure.needs.startswith("origin:"):
            hint = "if that is the identity provider, add it to the setting sso"
            raise Failure(failure.code, f"{failure.message}; {hint}", failure.needs) from None
        raise
    here = page.current().url
    if attempt.steps:
        state = f"Signed in as {attempt.settings.username}"
    elif attempt.settings.signed_in or screen.offers_sign_out():
        state = "Already signed in"
    else:
        state = "The site asked for no sign-in"
    return Outcome(f"{state}, at {here}", data={"url": here, "steps": attempt.steps})


class Attempt:
    """Answers whichever screen shows next. Each credential is sent once, so no account is locked out."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.url = settings.url if "://" in settings.url else f"https://{settings.url}"
        self.steps: list[str] = []

    def run(self) -> None:
        self.check(navigation.open(self.url))
        idle_since = time.monotonic()
        while True:
            try:
                if self.settings.signed_in and screen.holds(self.settings.signed_in):
                    return
                if self.advance():
                    idle_since = time.monotonic()
                elif self.has_arrived(idle=time.monotonic() - idle_since):
                    return
            except Failure as failure:
                if failure.code != "stale":  # A redirect took the page away.
                    raise
            if time.monotonic() - idle_since > ANSWER_TIME:
                hint = "the settings click and signed_in can name what to press and what to wait for"
                raise Failure("timeout", f"the sign-in stopped at {screen.describe()}; {hint}")
            time.sleep(0.05)

    def on_site(self) -> bool:
        return urlsplit(page.current().url).netloc == urlsplit(self.url).netloc.lower().removesuffix(":443")

    def has_arrived(self, idle: float) -> bool:
        if self.settings.signed_in or not self.on_site():
            return False
        if screen.offers_sign_out():
            return True
        return idle > REDIRECT_TIME and not (self.steps and screen.asks_to_sign_in())

    def advance(self) -> bool:
        """Takes the step that the screen asks for, if it asks for one."""
        for target in self.settings.click:
            if self.press(target, screen.first(target)):
                return True
        on_site, fresh = self.on_site(), "password" not in self.steps
        if on_site and screen.offers_sign_out() and not screen.looks_like_sign_in():
            return False
        if on_site and fresh and self.settings.sso and self.press("sso", screen.button(screen.SSO)):
            return True

        form = screen.read_form(sure=not on_site or screen.looks_like_sign_in())
        if form.password and (fresh or not form.code):
            if not fresh:
                raise self.refusal("password")
            self.name(form.username)
            self.submit("password", form.password, f"<secret>{self.settings.password_secret}</secret>")
        elif form.code:
            self.submit("code", form.code, f"<secret>{self.settings.totp_secret}</secret>")
        elif form.username:
            self.submit("username", form.username, self.settings.username)
        elif on_site:
            return fresh and self.press("start", screen.button(screen.SIGN_IN))
        else:
            return self.press("stay", screen.stay_signed_in())
        return True

    def press(self, step: str, button: page.Element | None) -> bool:
        if not button or step in self.steps:
            return False
        self.check(input.click(button.target))
        self.steps.append(step)
        return True

    def name(self, username: page.Element | None) -> None:
        if username and username.value != self.settings.username:
            input.fill(username.target, self.settings.username)

    def submit(self, step: str, box: page.Element, text: str) -> None:
        # A site may ask for the name to pick the identity provider, which then asks for it again.
        if self.steps.count(step) >= (2 if step == "username" else 1):
            raise self.refusal(step)
        context.progress(f"Entering the {step}")
        earlier = screen.complaint()
        self.steps.append(step)
        effects = input.fill(box.target, text)
        # Some forms send a code as soon as its last digit is in.
        if not effects.navigated and screen.takes_input(box):
            button = screen.submit_button(box)
            effects = input.click(button.target) if button else input.press("Enter")
        deadline = time.monotonic() + ANSWER_TIME
        while not screen.holds(f"gone:{box.target}", within=0.2):
            if time.monotonic() > deadline or screen.complaint() not in ("", earlier):
                raise self.refusal(step)
            # The same form may grow the next field.
            form = screen.read_form(sure=True)
            if (step == "username" and form.password) or (step == "password" and form.code):
                return
        if step == "username" and screen.complaint():
            raise self.refusal(step)
        self.check(effects)

    def check(self, effects: Effects) -> None:
        # A sign-in form often comes with 401 or 403.
        if (effects.status or 0) >= 400 and not screen.asks_to_sign_in():
            raise Failure("rejected", f"status {effects.status} at {screen.describe()}")

    def refusal(self, step: str) -> Failure:
        return Failure("rejected", f"the {step} was not accepted at {screen.describe()}; it was not tried again")
