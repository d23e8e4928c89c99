"""Against a mock of the endpoints in GitLab's REST API reference."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support import Response

NOW = datetime.now(UTC).replace(microsecond=250_000)


class GitLab:
    def __init__(self, site):
        self.issues = {}
        site.page("<title>GitLab</title>", "/git")
        site.route("/git/users/sign_in", lambda it: Response("Hi", headers=self.session(it.query["id"])))
        self.serve(site, "user", lambda it: Response.json({"id": int(it.headers["Cookie"].split("=")[1])}))
        self.serve(site, "issues", self.list_issues)
        self.serve(site, "merge_requests", lambda _: Response.json([]))
        todo = {"action_name": "mentioned", "body": "Please\nlook", "target_url": "/1", "author": {"username": "bot"}}
        self.serve(site, "todos", lambda it: self.page(it, [{"id": n, **todo} for n in range(130)]))

    def session(self, user):
        return {"Set-Cookie": f"_gitlab_session={user}; Path=/; HttpOnly; Max-Age={600 if user else 0}"}

    def serve(self, site, path, answer):
        refusal = Response.json({"message": "401 Unauthorized"}, status=401)
        site.route(f"/git/api/v4/{path}", lambda it: answer(it) if it.headers["Cookie"] else refusal)

    def touch(self, number, hours_ago):
        updated = (NOW - timedelta(hours=hours_ago)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        self.issues[number] = {"id": number, "title": f"Bug {number}", "state": "opened", "updated_at": updated}

    def list_issues(self, request):
        assert request.query.items() >= {"scope": "assigned_to_me", "order_by": "updated_at", "sort": "asc"}.items()
        since = datetime.fromisoformat(request.query["updated_after"])
        found = [issue for issue in self.issues.values() if datetime.fromisoformat(issue["updated_at"]) >= since]
        return self.page(request, sorted(found, key=lambda issue: issue["updated_at"]))

    def page(self, request, items):
        page, size = int(request.query["page"]), int(request.query["per_page"])
        following = str(page + 1) if page * size < len(items) else ""
        return Response.json(items[(page - 1) * size : page * size], headers={"X-Next-Page": following})


@pytest.fixture
def gitlab(site):
    return GitLab(site)


@pytest.fixture(scope="module")
def plugin(site, start_plugin):
    return start_plugin("plugins/gitlab", settings={"url": site.url("/git")})


def sign_in(plugin, site, user):
    plugin.do("navigate", url=site.url(f"/git/users/sign_in?id={user}"))


def changed(plugin, **params):
    return [item["id"] for item in plugin.do("gitlab_changes", **params)["data"]["items"]]


def test_each_change_is_reported_once(plugin, site, gitlab):
    sign_in(plugin, site, 1)
    for number, hours_ago in [(1, 500), (2, 9), (3, 5), (4, 5)]:
        gitlab.touch(number, hours_ago)
    assert [changed(plugin, limit=2) for _ in range(3)] == [[2, 3], [4], []]
    gitlab.touch(4, 1)
    assert changed(plugin, kind="merge_requests") == []
    assert [changed(plugin) for _ in range(2)] == [[4], []]

    sign_in(plugin, site, 2)
    assert changed(plugin) == [2, 3, 4]
    assert changed(plugin, days=30) == [1, 2, 3, 4]


def test_a_short_look_back_loses_nothing(plugin, site, gitlab):
    sign_in(plugin, site, 3)
    assert changed(plugin) == []
    gitlab.touch(1, 100)
    gitlab.touch(2, 1)
    assert [changed(plugin, days=1), changed(plugin)] == [[2], [1, 2]]


def test_todos_across_pages(plugin, site, gitlab):
    sign_in(plugin, site, 1)
    result = plugin.do("gitlab_todos", limit=120)
    assert ([item["id"] for item in result["data"]["items"]], result["data"]["more"]) == (list(range(120)), True)
    assert "- mentioned by @bot: Please look /1" in result.content


def test_offered_on_its_site_and_goes_there_first(plugin, site, gitlab, server):
    assert "page_actions" not in plugin.do("navigate", url=server.page("Elsewhere"))
    offered = plugin.do("navigate", url=site.url("/git/users/sign_in?id=1"))["page_actions"]
    assert {action["name"] for action in offered} == {"gitlab_changes", "gitlab_todos"}
    plugin.do("navigate", url=server.page("Elsewhere"))
    assert plugin.do("gitlab_todos")["url"] == site.url("/git")


def test_signed_out(plugin, site, gitlab):
    sign_in(plugin, site, "")
    assert plugin.fails("gitlab_changes")["code"] == "signed-out"
