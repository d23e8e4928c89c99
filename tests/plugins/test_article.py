import json

import pytest

PARAGRAPHS = [f"Tide {n} came in over the flats, slowly at first, and lifted the boats. " * 4 for n in range(6)]
FACTS = {
    "@context": "https://schema.org",
    "@type": "NewsArticle",
    "headline": "How tides lift boats",
    "author": {"@type": "Person", "name": "Harbour desk"},
    "datePublished": "2024-05-06T07:00:00Z",
    "publisher": {"@type": "Organization", "name": "Coast News"},
}
PAGE = f"""<html lang=en><title>How tides lift boats | Coast News</title>
<script type="application/ld+json">{json.dumps(FACTS)}</script><style>.off {{ display: none }}</style>
<nav><a href=/>Home</a> <a href=/shop>Subscribe now</a></nav>
<article><h1>How tides lift boats</h1><p>{"<p>".join(PARAGRAPHS)}<h2>Sources</h2><p>See <a href=charts>the charts</a>
for every harbour on the coast, with the heights, the times and the currents of each day.
<p class=off>Words that no reader sees, which are long enough to count, and have commas, too.
<p id=late></article><aside class=sidebar><a href=/a>Ten best anchors</a></aside><footer>All rights reserved</footer>
<script>late.append("A script wrote this last paragraph, after the page had loaded.")</script>"""


def test_the_text_and_its_metadata(on_page, server):
    result = on_page(PAGE, "/news/tides").do("article_read")
    expected = {
        "title": "How tides lift boats",
        "author": "Harbour desk",
        "site": "Coast News",
        "published": "2024-05-06T07:00:00Z",
        "language": "en",
        "next_start": None,
    }
    assert result["data"].items() >= expected.items()
    link = f"[the charts]({server.origin}/news/charts)"
    for kept in (*(paragraph.strip() for paragraph in PARAGRAPHS), "## Sources", link, "A script wrote"):
        assert kept in result.content
    for dropped in ("Subscribe", "anchors", "rights", "no reader"):
        assert dropped not in result.content


def test_a_long_text_comes_in_parts(on_page):
    host = on_page(PAGE.replace("Tide", "Ebbe ü 潮"))
    whole = host.do("article_read", format="text")["data"]["text"]
    parts, start = [], 0
    while start is not None:
        data = host.do("article_read", format="text", start=start, max_chars=700)["data"]
        parts.append(data["text"])
        start = data["next_start"]
    assert len(parts) > 2
    assert "".join(parts) == whole
    assert host.fails("article_read", start=10**6)["code"] == "invalid"


def test_a_title_with_a_colon_and_a_code_block(on_page):
    title = "Tides (a guide: how they lift the boats)"
    code = "<pre><code class=language-python>if tide:\n    lift()</code></pre>"
    content = on_page(f"<title>{title}</title><p>{'<p>'.join(PARAGRAPHS)}</p>{code}").do("article_read").content
    assert content.startswith(f"# {title}\n")
    assert "```python\nif tide:\n    lift()\n```" in content


TEXT = f"<article><p>{'<p>'.join(PARAGRAPHS)}</article>"
PLACES = {
    "behind a dialog": f"<div aria-hidden=true>{TEXT}</div><div role=dialog><p>We use cookies, as all do.</div>",
    "in a frame": f"<nav><a href=/>Home</a></nav><iframe srcdoc='{TEXT}'></iframe>",
}


@pytest.mark.parametrize("html", PLACES.values(), ids=PLACES)
def test_it_is_found_where_it_is(on_page, html):
    text = on_page(html).do("article_read")["data"]["text"]
    assert text.split() == "".join(PARAGRAPHS).split()


def test_markup_keeps_its_meaning(on_page):
    extras = "<p>It weighs 10<sup>3</sup> kg, and costs <s>9</s> 7.<dl><dt>Ebb<dd>Falling water</dl></article>"
    text = on_page(TEXT.replace("</article>", extras)).do("article_read")["data"]["text"]
    assert text.endswith("It weighs 10^3 kg, and costs (struck out: 9) 7.\n\nEbb\n\nFalling water")


def test_an_uneven_table_and_a_formula_do_not_run_together(on_page):
    markup = """<table><caption>Heights</caption><tr><th>Day<th>Low<th>High<tr><th rowspan=2>Mon<td>1<td>2<tr><td>3<td>4</table>
        <p>It rises by <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> a metre, or so, in each hour.<h2>Sources"""
    text = on_page(PAGE.replace("<h2>Sources", markup)).do("article_read").content.replace("\\|", "|")
    for kept in ("Heights\n", "Mon | 1 | 2", "3 | 4", "by 1/2 a metre"):
        assert kept in text


def test_a_page_with_no_text(on_page):
    assert on_page("<title>Map</title><canvas></canvas>").fails("article_read")["code"] == "not-found"
