"""What the looks of a text say reaches the reader, in snapshots, Markdown and searches."""

import pytest

FRACTION = "<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msup><mi>b</mi><mn>2</mn></msup></mfrac>"
READINGS = {
    "margin": ("<b>Total</b><span style='margin-left: 9px'>5</span><span style='margin-left: 9px'>7</span>", "5 7"),
    "padding": ("<span style='padding-right: 12px'><span>Home</span></span>About", "Home About"),
    "highlight": ("<mark style='padding: 2px'>Ber</mark>lin", "Berlin"),
    "digits in spans": ("<span>5</span><span>7</span> kg", "57 kg"),
    "power": ("10<sup>6</sup> and 10<sup>-3</sup> m<sup>2</sup>", "10^6 and 10^-3 m2"),
    "cents": ("<span>19</span><span style='position: relative; top: -.5em'>99</span>", "19^99"),
    "soft hyphen": ("Soft&shy;ware", "Software"),
    "ruby": ("<ruby>東京<rt>とうきょう</rt></ruby>へ", "東京(とうきょう)へ"),
    "formula": (f"So <math><mi>x</mi><mo>=</mo>{FRACTION}</math> holds", "So x=(a+1)/(b^2) holds"),
    "formula with its source": ("So <math alttext='x=1'><mi>x</mi></math> holds", "So x=1 holds"),
}


@pytest.mark.parametrize(("html", "reading"), READINGS.values(), ids=READINGS)
def test_text_reads_as_it_looks(host, visit, html, reading):
    assert reading in visit(f"<p>{html}</p>")
    assert reading in host.do("extract").content
    assert host.do("search_page", pattern=reading)["metadata"]["total"] == 1


def test_numbers_that_a_name_runs_together_are_shown_apart(visit):
    link = visit("<a href=/inbox>Inbox <span>3</span><span style='margin-left: 9px'>5</span></a>").one("link")
    assert link.text == "Inbox 3 5"


def test_a_search_sees_what_a_button_says_and_no_hidden_field(host, visit):
    visit("<input type=submit value='Send it'><select style='visibility: hidden'><option>Send later</select>")
    assert host.do("search_page", pattern="Send")["metadata"]["total"] == 1


def test_a_struck_price_is_marked(host, visit):
    page = visit("""<p>Was <del><span>€</span>20</del>, now €10</p>
        <a href=/lamp>Lamp <span style="text-decoration: line-through">€9</span> €5</a>""")
    assert "Was ~~€20~~, now €10" in page
    assert page.one("link", "Lamp €9 €5").text == "Lamp ~~€9~~ €5"
    assert "Was ~~€20~~, now €10" in host.do("extract").content


@pytest.mark.parametrize(
    ("shown", "typed"),
    [("Don’t save", "Don't save"), ("9–5", "9-5"), ("Cafe\u0301", "Café"), ("10<sup>6</sup>", "10^6")],
)
def test_a_target_is_found_as_people_type_it(host, server, visit, shown, typed):
    visit(f"<button onclick='note(1)'>{shown}</button>")
    host.do("click", target=f"text={typed}")
    assert server.notes == [1]


def test_a_search_finds_typeset_quotes_and_dashes(host, visit):
    visit("<p>Côte d’Ivoire, “open” 9–5 (daily)</p>")
    assert host.do("search_page", pattern="""d'Ivoire, "open" 9-5 (daily)""")["metadata"]["total"] == 1


def test_messages_keep_vowel_signs(host, visit):
    visit("<select><option>हिन्दी<option>สวัสดี</select><button onclick='confirm(`नमस्ते`)'>Greet</button>")
    assert '"हिन्दी", "สวัสดี"' in host.fails("select_dropdown", target="select", text="English")["error"]
    host.do("click", target="button")
    assert 'asks "नमस्ते"' in host.fails("click", target="button")["error"]


def test_text_that_is_hidden_until_found_is_not_said_to_be_in_view(host, visit):
    visit("<div hidden=until-found>Chapter two</div>")
    assert host.fails("find_text", text="Chapter two")["code"] == "hidden"
