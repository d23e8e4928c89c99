"""The right pane moves, and the result says how far, or that it could not."""

import pytest

from tests.pages.parts import frame, gap

LINES = "".join(f"<p>Line {n}</p>" for n in range(200))
FIXED = "<style>html, body { height: 100%; margin: 0; overflow: hidden }</style>"


def pane(name, style):
    return f'<div id="{name}" role="region" aria-label="{name}" style="overflow: auto; {style}">{LINES}</div>'


@pytest.mark.parametrize("style", ["", "<style>html { scroll-behavior: smooth }</style>"], ids=["plain", "smooth"])
def test_pixels_and_pages_down_and_up(host, visit, style):
    visit(style + gap(9000))
    assert "340" in host.do("scroll", pixels=340).content
    assert host.js("scrollY") == 340
    host.do("scroll", pages=2)
    assert host.js("(scrollY - 340) / innerHeight") == pytest.approx(2, abs=0.25)
    host.do("scroll", pages=2, down=False)
    assert host.js("scrollY") == 340


def test_the_end_is_reported_with_the_real_distance(host, visit):
    visit("<body style='margin: 0'><div style='height: calc(100vh + 137px)'></div>")
    assert "137" in host.do("scroll", pixels=900).content
    stuck = host.attempt("scroll", pixels=900)
    assert "error" in stuck or any(word in stuck.content.lower() for word in ("end", "bottom", "not"))
    assert host.js("scrollY") == 137


def test_a_page_that_cannot_scroll_says_so(host, visit):
    visit("<p>Short</p>")
    stuck = host.attempt("scroll")
    assert "error" in stuck or any(word in stuck.content.lower() for word in ("end", "bottom", "not"))


def test_the_main_pane_moves_when_the_root_does_not(host, visit):
    visit(f"{FIXED}<body style='display: flex'>{pane('side', 'width: 200px')}{pane('main', 'flex: 1')}")
    host.do("scroll", pixels=300)
    assert host.js("[side.scrollTop, main.scrollTop]") == [0, 300]
    host.do("scroll", target=host.snapshot().ref("side"), pixels=120)
    assert host.js("[side.scrollTop, main.scrollTop]") == [120, 300]


def test_a_target_inside_a_pane_moves_that_pane(host, visit):
    visit(pane("box", "height: 200px") + gap(3000))
    host.do("scroll", target="#box p:first-child", pages=1)
    assert host.js("[scrollY, box.scrollTop]") == [0, pytest.approx(200, abs=40)]


def test_a_pane_at_its_end_does_not_move_the_page(host, visit):
    visit(pane("box", "height: 200px") + gap(3000) + "<script>box.scrollTop = 1e6</script>")
    host.attempt("scroll", target="#box")
    assert host.js("scrollY") == 0


def test_the_page_moves_and_not_a_small_pane_in_its_middle(host, visit):
    visit(gap(200) + pane("box", "height: 300px") + gap(3000))
    host.do("scroll", pixels=100)
    assert host.js("[scrollY, box.scrollTop]") == [100, 0]


@pytest.mark.parametrize(
    "modal",
    [
        f"<dialog id=box>{pane('terms', 'height: 300px; width: 400px')}</dialog><script>box.showModal()</script>",
        "<div role=dialog aria-modal=true style='position: fixed; inset: 0; background: #0008'>"
        f"{pane('terms', 'height: 300px; width: 400px; margin: 200px auto')}</div>",
    ],
    ids=["native", "aria"],
)
def test_an_open_modal_moves_and_not_the_page_behind(host, visit, modal):
    visit(gap(5000) + modal)
    host.do("scroll", pixels=150)
    assert host.js("[scrollY, terms.scrollTop]") == [0, 150]


def test_a_body_that_scrolls_by_itself(host, visit):
    visit(f"{FIXED}<body style='overflow: auto'>{LINES}")
    host.do("scroll", pixels=250)
    assert host.js("document.body.scrollTop") == 250


def test_a_frame_that_fills_the_page(host, server, visit):
    visit(FIXED + frame(server.page(LINES), "width: 100%; height: 100%"))
    host.do("scroll", pixels=250)
    assert host.js("frames[0].scrollY") == 250


def test_a_chat_that_grows_upwards(host, visit):
    visit(FIXED + pane("chat", "height: 100%; display: flex; flex-direction: column-reverse"))
    host.do("scroll", pixels=250, down=False)
    assert host.js("chat.scrollTop") == -250


def test_an_endless_list_shows_what_scrolling_loaded(host, server, visit):
    server.page("", "/more", delay=0.15)
    visit(
        f"""{gap(1500)}<p id="end">Loading</p><script>new IntersectionObserver(async ([{{isIntersecting}}]) => {{
          if (isIntersecting) {{ await fetch("/more"); end.textContent = "Second batch" }}
        }}).observe(end)</script>"""
    )
    assert "Second batch" in host.do("scroll", pages=3).view


def test_find_text_scrolls_every_pane_on_the_way(host, visit):
    visit(
        f"<p hidden>the fine print</p>{gap(3000)}<div style='height: 200px; overflow: auto'>{LINES}<p id=it>the <b>fine</b> print</div>"
    )
    host.do("find_text", text="the fine print")
    assert host.js("(({x, y}) => it.contains(document.elementFromPoint(x + 2, y + 5)))(it.getBoundingClientRect())")
    assert host.fails("find_text", text="no such words")["code"] == "not-found"


def test_sideways(host, visit):
    visit("<div id=strip style='width: 400px; overflow: auto'><div style='width: 1000px'>Wide</div></div>")
    assert "right 400 px; 400 px left, 200 px right" in host.do("scroll", sideways=True).content
    host.do("scroll", target="#strip", sideways=True, down=False, pixels=150)
    assert host.js("strip.scrollLeft") == 250


def test_a_page_that_scrolls_only_sideways_says_so(host, visit):
    visit("<html style='writing-mode: vertical-rl'>" + "<p>縦書き</p>" * 200)
    assert "sideways=true" in host.do("scroll").content
    assert "left 300 px" in host.do("scroll", sideways=True, down=False, pixels=300).content
