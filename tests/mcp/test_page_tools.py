"""Tools that a page offers through WebMCP."""

from tests.mcp.support import Stdio, text

TODO = """<ul></ul><button onclick="gone.abort()">Retire</button><script>
const gone = new AbortController();
const offer = (name, execute, options) => document.modelContext?.registerTool({
  name, execute, description: `The ${name} tool.`,
  inputSchema: {type: "object", properties: {count: {type: "integer"}}, required: ["count"]},
}, options);
offer("addTodo", ({count}) => {
  note(count);
  setTimeout(() => document.querySelector("ul").innerHTML += `<li>${count} eggs`, 50);
  return {content: [{type: "text", text: "Added."}]};
}, {signal: gone.signal});
offer("click", ({count}) => ({twice: 2 * count}));
offer("fail", () => { throw new Error("the list is full") });
offer("leave", () => { location = "/next"; return new Promise(() => {}) });
</script>"""


def test_they_are_off_by_default(host, server):
    assert "page_actions" not in host.do("navigate", url=server.page(TODO))
    assert host.fails("page_add_todo", count=1)["code"] == "unknown-action"


def test_they_are_announced_validated_run_and_withdrawn(start_host, server):
    host = start_host("--page-tools")
    server.page("<h1>Next</h1>", "/next")
    arrival = host.do("navigate", url=server.page(TODO))
    assert {it["name"] for it in arrival["page_actions"]} == {"page_add_todo", "page_click", "page_fail", "page_leave"}

    assert host.fails("page_add_todo", count="many")["code"] == "invalid"
    added = host.do("page_add_todo", count="3")
    assert (added.content, server.notes) == ("Added.", [3]) and "3 eggs" in added.view
    assert host.do("page_click", count=2)["data"] == {"twice": 4}
    assert host.fails("page_fail", count=1)["code"] == "script"
    assert "the list is full" in host.do("console").content

    host.do("click", target="text=Retire")
    assert host.fails("page_add_todo", count=1)["code"] == "unknown-action"
    assert "Next" in host.do("page_leave", count=1).view
    assert host.fails("page_click", count=1)["code"] == "unknown-action"


def test_a_form_is_a_tool_and_the_mcp_list_stays_the_same(home, server):
    server.page("<h1>Results</h1>", "/find")
    form = '<form toolname=find tooldescription="Searches." toolautosubmit action=/find><input name=q></form>'
    with Stdio("--page-tools", home=home) as client:
        before = client.tools()
        assert "page_find" in text(client.call("navigate", url=server.page(form)))
        assert client.tools() == before
        assert "Results" in text(client.call("page_action", name="page_find", params={"q": "tea"}))
    assert server.hits("/find")[0].query == {"q": "tea"}
