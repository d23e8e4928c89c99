"""Draws Tabwright beside the fastest peer of each step, as SVG."""

from html import escape

from .comparison import Results, fastest_peer
from .report import figure, ratio
from .steps import STEPS

WIDTH, TOP, ROW, LEFT, LONGEST = 860, 56, 42, 300, 300

STYLE = """text { font: 13px system-ui, sans-serif; fill: #1f2328 } .title { font-size: 15px; font-weight: 600 }
.paper { fill: #fff } .ours { fill: #0969da } .peer { fill: #afb8c1 } .quiet { fill: #59636e; font-size: 12px }"""


def chart(results: Results) -> str:
    """Each pair of bars has its own scale, since the steps differ a thousandfold."""
    pairs = [
        (STEPS[key].title, ours, fastest)
        for key, cells in results.items()
        if "tabwright" in cells and (ours := cells["tabwright"].median) and (fastest := fastest_peer(cells))
    ]
    height = TOP + ROW * len(pairs) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}">',
        f'<style>{STYLE}</style><rect class="paper" width="100%" height="100%" rx="6"/>',
        '<text class="title" x="16" y="26">An action and its observation: Tabwright and the fastest peer</text>',
        '<text class="quiet" x="16" y="44">Medians. Shorter is better. Each pair has its own scale.</text>',
    ]
    for row, (title, ours, (peer, theirs)) in enumerate(pairs):
        top = TOP + row * ROW
        parts.append(f'<text x="16" y="{top + 21}">{escape(title)}</text>')
        for y, kind, value, name in ((top + 2, "ours", ours, "Tabwright"), (top + 18, "peer", theirs, peer)):
            length = max(1, LONGEST * value / max(ours, theirs))
            parts.append(f'<rect class="{kind}" x="{LEFT}" y="{y}" width="{length:.0f}" height="14" rx="2"/>')
            parts.append(
                f'<text class="quiet" x="{LEFT + length + 6:.0f}" y="{y + 11}">{figure(value)} ms, {name}</text>'
            )
        parts.append(
            f'<text class="title" x="{WIDTH - 16}" y="{top + 16}" text-anchor="end">{ratio(theirs, ours)}</text>'
        )
    return "\n".join([*parts, "</svg>\n"])
