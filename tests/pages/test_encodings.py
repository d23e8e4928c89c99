"""Pages in legacy encodings and right-to-left scripts read correctly, and get their input in their own encoding."""

from urllib.parse import quote

import pytest

from tests.support import Outline, Response

WORDS = {
    "windows-1252": "Größe €",
    "iso-8859-2": "Zażółć",
    "koi8-r": "Привет",
    "shift_jis": "送信する",
    "euc-kr": "보내기",
    "gbk": "提交订单",
    "big5": "送出訂單",
    "windows-1256": "إرسال",
    "windows-1255": "שלום",
}


@pytest.mark.parametrize(("encoding", "word"), WORDS.items(), ids=WORDS)
def test_a_legacy_encoding(host, server, encoding, word):
    server.page("Thanks", "/send")
    html = f"<meta charset={encoding}><title>{word}</title><form method=post action=/send><input name=q><button>{word}"
    opened = host.do("navigate", url=server.route("/", Response(html.encode(encoding), type="text/html")))
    assert opened["title"] == Outline(opened.view).one("button").name == word
    host.do("input", target="input", text=word)
    host.do("click", target=f"text={word}")
    sent = server.hits("/send")[0].body.decode()
    assert sent == "q=" + quote(word, encoding=encoding).replace("%20", "+")


@pytest.mark.parametrize(
    ("body", "content_type"),
    [("<p>Größe".encode("utf-16"), "text/html"), ("<p>Größe".encode("utf-8-sig"), "text/html")]
    + [("<p>Größe".encode("latin-1"), "text/html; charset=iso-8859-1"), ("Größe".encode(), "text/plain; charset=utf-8")]
    + [('{"a": "Größe"}'.encode(), "application/json; charset=utf-8")]
    + [
        (
            "<html xmlns='http://www.w3.org/1999/xhtml'><body><p>Größe</p></body></html>".encode(),
            "application/xhtml+xml",
        )
    ]
    + [("<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>Größe</text></svg>".encode(), "image/svg+xml")],
    ids=["utf-16", "byte-order mark", "header", "text", "json", "xhtml", "svg"],
)
def test_other_kinds_of_document(host, server, body, content_type):
    assert "Größe" in host.do("navigate", url=server.route("/", Response(body, type=content_type))).view
    assert "Größe" in host.do("extract").content


def test_a_right_to_left_page(host, server, visit):
    page = visit(
        """<html dir="rtl" lang="ar"><h1>طلب رقم 42 من Acme</h1><table><tr><th>الاسم<th>السعر<tr><td>شاي<td>٣</table>
        <label>المدينة <input onchange="note(value)"></label>
        <div style="width: 4000px; text-align: left"><button onclick="note('sent')">إرسال</button></div>"""
    )
    assert page.one("heading").name == "طلب رقم 42 من Acme"
    assert "شاي | ٣" in page
    host.do("input", target="label=المدينة", text="القاهرة 12")
    host.do("click", target=page.ref("إرسال"))
    assert server.notes == ["القاهرة 12", "sent"]


def test_joiners_that_carry_meaning_are_kept(visit):
    words = "می\u200cخواهم 👩\u200d💻"
    assert words in visit(f"<p>{words}</p>")
