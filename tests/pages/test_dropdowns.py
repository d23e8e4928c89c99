"""`select_dropdown` does it in one action. A missing option is an error that lists the options."""

import pytest

NATIVE = """<select id="it" aria-label="Fruit" {} onchange="note([...selectedOptions].map(option => option.value))">
  <option value="">Choose<option value="pa">Pineapple<option value="a">Apple
  <optgroup label="Soft"><option value="b">  Blue&nbsp;berry </optgroup>
  <option disabled>Durian<optgroup label="Gone" disabled><option>Medlar</optgroup></select>"""


@pytest.mark.parametrize(("text", "value"), [("Apple", "a"), ("pa", "pa"), ("apple", "a"), ("Blue berry", "b")])
def test_a_native_option_by_label_or_value(host, server, visit, text, value):
    visit(NATIVE.format(""))
    host.do("select_dropdown", target="label=Fruit", text=text)
    assert server.notes == [[value]]


@pytest.mark.parametrize("attributes", ["size=3", "multiple", "style='opacity: 0'", "style='appearance: base-select'"])
def test_other_native_forms(host, server, visit, attributes):
    visit(NATIVE.format(attributes))
    host.do("select_dropdown", target="#it", text="Blue berry")
    assert server.notes == [["b"]]


def test_several_options_of_a_multiple_select(host, server, visit):
    visit(NATIVE.format("multiple"))
    host.do("fill_form", fields=[{"target": "#it", "value": ["Apple", "b"]}])
    assert server.notes[-1] == ["a", "b"]


def test_a_label_wins_over_another_options_value(host, server, visit):
    visit("<select onchange='note(value)'><option value=0>1<option value=2>3<option value=1>2</select>")
    host.do("select_dropdown", target="select", text="2")
    assert server.notes == ["1"]


def test_a_missing_native_option_lists_the_others(host, server, visit):
    visit(NATIVE.format(""))
    refused = host.fails("select_dropdown", target="#it", text="Cherry")
    assert refused["code"] == "not-found"
    assert "Pineapple" in refused["error"]
    assert server.notes == []


def test_a_long_list_of_options_is_named_by_the_nearest(host, visit):
    visit(f"<select>{'<option>Elsewhere' * 100}<option>Germany +49</select>")
    assert "Germany +49" in host.fails("select_dropdown", target="select", text="germany")["error"]


@pytest.mark.parametrize(("attributes", "text"), [("", "Durian"), ("", "Medlar"), ("disabled", "Apple")])
def test_what_is_disabled_cannot_be_chosen(host, server, visit, attributes, text):
    visit(NATIVE.format(attributes))
    assert host.fails("select_dropdown", target="#it", text=text)["code"] == "disabled"
    assert server.notes == []


def test_a_choice_that_the_page_undoes_is_no_success(host, visit):
    visit("<select onchange='selectedIndex = 0'><option>Free<option>Pro</select>")
    result = host.attempt("select_dropdown", target="select", text="Pro")
    assert "error" in result or "Free" in result.content


def test_a_choice_that_navigates(host, server, visit):
    server.page("<h1>Bonjour</h1>", "/fr", delay=0.2)
    visit("<select onchange='location = value'><option>English<option value=/fr>Français</select>")
    assert "Bonjour" in host.do("select_dropdown", target="select", text="Français").view


def test_a_choice_that_loads_the_next_list(host, server, visit):
    server.page("", "/cities", delay=0.2)
    visit(
        """<select id="country" onchange="fetch('/cities').then(() => city.innerHTML = '<option>-<option>Oslo')">
        <option>-<option>Norway</select><select id="city" onchange="note(value)"></select>"""
    )
    host.do("fill_form", fields=[{"target": "#country", "value": "Norway"}, {"target": "#city", "value": "Oslo"}])
    assert server.notes == ["Oslo"]


def combobox(control, *, opens="click", delay=0, count=5, linked=True):
    """Its options exist only while it is open, at the end of the body."""
    return f"""{control}<ul role="listbox" aria-label="Unrelated"><li role="option" onclick="note('decoy')">City 3</ul>
    <script>
    it.addEventListener("{opens}", () => setTimeout(() => {{
      window.menu?.remove();
      const list = Object.assign(document.createElement("div"), {{id: "menu", role: "listbox"}});
      list.style = "position: fixed; top: 150px; max-height: 120px; overflow: auto; background: white";
      for (let n = 0; n < {count}; n++) {{
        const option = Object.assign(document.createElement("div"), {{role: "option", textContent: "City " + n}});
        option.onclick = event => {{
          note(event.isTrusted && option.textContent);
          it[it.matches("input") ? "value" : "textContent"] = option.textContent;
          it.ariaExpanded = false;
          list.remove();
        }};
        if (option.textContent.includes(it.value ?? "")) list.append(option);
      }}
      document.body.append(list);
      it.ariaExpanded = true;
      if ({int(linked)}) it.setAttribute("aria-controls", "menu");
    }}, {delay}))</script>"""


DIV = '<div id="it" role="combobox" tabindex="0" aria-expanded="false">Choose</div>'
INPUT = '<input id="it" role="combobox" aria-expanded="false" aria-autocomplete="list">'

COMBOBOXES = {
    "elsewhere": combobox(DIV),
    "later": combobox(DIV, delay=400),
    "below their own fold": combobox(DIV, count=300),
    "not linked": combobox(DIV, linked=False),
    "on mousedown": combobox(DIV, opens="mousedown"),
    "a button": combobox('<button id="it" aria-haspopup="listbox">Choose</button>'),
    "only after typing": combobox(INPUT, opens="input", delay=100, count=40),
}


@pytest.mark.parametrize(("kind", "html"), COMBOBOXES.items(), ids=COMBOBOXES)
def test_an_aria_combobox(host, server, visit, kind, html):
    choice = "City 250" if "fold" in kind else "City 3"
    visit(html)
    host.do("select_dropdown", target="#it", text=choice)
    assert server.notes == [choice]


def test_a_combobox_that_is_open_already(host, server, visit):
    visit(combobox(DIV))
    host.do("click", target="#it")
    host.do("select_dropdown", target="#it", text="City 3")
    assert server.notes == ["City 3"]


def test_a_missing_aria_option_lists_the_others(host, server, visit):
    visit(combobox(DIV))
    refused = host.fails("select_dropdown", target="#it", text="Atlantis")
    assert refused["code"] == "not-found"
    assert "City 4" in refused["error"]
    assert server.notes == []


@pytest.mark.parametrize(
    ("html", "option"), [(NATIVE.format(""), "Pineapple"), (combobox(DIV), "City 4")], ids=["native", "aria"]
)
def test_listing_options_chooses_none(host, server, visit, html, option):
    visit(html)
    assert option in host.do("dropdown_options", target="#it").content
    assert server.notes == []


def test_a_list_that_renders_only_the_rows_in_view(host, server, visit):
    visit(
        """<div id="it" role="listbox" style="height: 100px; overflow: auto"><div id="rows" style="height: 2000px;
        position: relative"></div></div><script>
        (it.onscroll = () => rows.innerHTML = [0, 1, 2, 3, 4, 5].map(n => n + Math.floor(it.scrollTop / 20)).map(n =>
          `<div role="option" onclick="note(${n})" style="position: absolute; top: ${n * 20}px">Row ${n}</div>`).join(""))()
        </script>"""
    )
    host.do("select_dropdown", target="#it", text="Row 61")
    assert server.notes == [61]


def test_a_styled_list_without_roles(host, server, visit):
    visit(
        """<div id="it" style="cursor: pointer" onclick="menu.hidden = false">Size</div>
        <ul id="menu" hidden onclick="note(event.target.innerText); hidden = true"><li>Small</li><li>Large</li></ul>"""
    )
    host.do("select_dropdown", target="#it", text="Large")
    assert server.notes == ["Large"]


def test_a_datalist(host, visit):
    visit("<input id=it list=cities><datalist id=cities><option value=Oslo><option value=Lima></datalist>")
    assert "Oslo" in host.do("dropdown_options", target="#it").content
    host.do("select_dropdown", target="#it", text="Lima")
    assert host.js("it.value") == "Lima"


def test_a_combobox_that_lies_under_its_own_value(host, server, visit):
    box = f"""<div style="position: relative; width: 150px" onclick="event.target == it || it.click()">{INPUT}
        <span style="position: absolute; inset: 0 -50px 0 0">City 1</span></div>"""
    visit(combobox(box))
    host.do("select_dropdown", target="#it", text="City 3")
    assert server.notes == ["City 3"]


def test_a_closed_combobox_that_shows_its_value_as_an_option(host, server, visit):
    visit(
        combobox(DIV.replace("Choose", '<div role="listbox"><div role="option" aria-selected="true">None</div></div>'))
    )
    host.do("select_dropdown", target="#it", text="City 3")
    assert server.notes == ["City 3"]


@pytest.mark.parametrize("style", ["pointer-events: none", "height: 0; overflow: hidden"])
def test_a_combobox_whose_field_cannot_be_clicked(host, server, visit, style):
    visit(f"""<div style="height: 90px" onclick="list.hidden = false"><div style="{style}">
        <input id="it" role="combobox" readonly aria-controls="list"></div></div>
        <div id="list" role="listbox" hidden><div role="option" onclick="note(1)">Pear</div></div>""")
    host.do("select_dropdown", target="#it", text="Pear")
    assert server.notes == [1]
