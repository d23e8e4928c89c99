"""The benchmark's own pages. A control's name is also its id."""

FIELDS = ["First", "Last", "Email", "Phone", "Company", "Street", "City", "Region", "Postcode", "Country"]

# The page reports only as it is left, since a request during a step would make some tools wait.
CONTROLS = """<title>Orders</title><h1>Orders</h1>
<nav><a id="Next" href="/next">Next</a> <a href="/help">Help</a> <a href="/account">Account</a></nav>
<button id="Count">Count</button> <button id="Load">Load</button>
<input id="Note" aria-label="Note"> <select id="Size" aria-label="Size"><option>Small<option>Medium<option>Large</select>
<h2 id="out">Ready</h2>
<script>
const seen = {clicks: 0, loads: 0, notes: [], sizes: []};
Count.onclick = () => out.textContent = `Clicked ${++seen.clicks} times`;
Load.onclick = async () => {
  const n = ++seen.loads;
  await (await fetch("/slow")).text();
  out.textContent = `Loaded ${n} times`;
};
Note.oninput = () => Note.value.length == 20 && seen.notes.at(-1) != Note.value && seen.notes.push(Note.value);
Size.onchange = () => seen.sizes.at(-1) != Size.value && seen.sizes.push(Size.value);
onpagehide = () => navigator.sendBeacon(location.pathname + "/seen", JSON.stringify({...seen, scrolled: scrollY}));
</script>"""


def orders(elements: int) -> str:
    """The controls above a table of about this many elements."""
    rows = (
        f"<tr><td>{n}<td><a href='/order/{n}'>Order {n}</a><td>Customer {n % 97}<td>{n % 28 + 1} March"
        f"<td><span>{n * 7 % 500}.00</span><td><button>Edit</button>"
        for n in range(elements // 10)
    )
    return f"{CONTROLS}<table>{''.join(rows)}</table>"


SMALL = orders(50)
TALL = SMALL + '<div style="height: 100000px"></div>'

FORM = f"""<title>Address</title><h1>Address</h1><form method="post" action="/thanks">
{"".join(f'<label for="{name}">{name}</label> <input id="{name}" name="{name}" aria-label="{name}"><br>' for name in FIELDS)}
<button id="Send">Send</button></form>"""


def deep(trees: int) -> str:
    tree = "<div>" * 400 + "<a href='#'>Leaf</a>" + "</div>" * 400
    return CONTROLS + tree * trees


def frames(count: int) -> str:
    return CONTROLS + "<iframe srcdoc='<p>Advert</p><button>Open</button>'></iframe>" * count


def shadow_roots(count: int) -> str:
    card = "<div><template shadowrootmode='{}'><b><slot></slot></b> <button>Open</button></template>Card</div>"
    return CONTROLS + (card.format("open") + card.format("closed")) * (count // 2)
