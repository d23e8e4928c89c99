// The conformance plugin. Its twins in the other languages do exactly the same.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tabwright.h"

// The value of a call, or a return with its failure.
#define TRY(call) ({ __auto_type value = (call); if (!value) return false; value; })
#define ACTION(name) static bool name(const char *params, tw_outcome *out)
#define Q tw_json_quote

static const char *truth(bool value) { return value ? "true" : "false"; }

static bool has(tw_strings list, const char *text) {
  while (*list && strcmp(*list, text)) list++;
  return *list;
}

static const char *setting(const char *key) { return tw_json_text(tw_json_get(tw_settings(), key)); }

static bool answer(tw_outcome *out, tw_strings items) {
  const char *json = "";
  for (; *items; items++) json = tw_format("%s%s%s", json, *json ? "," : "", *items);
  out->content = out->data = tw_format("[%s]", json);
  return true;
}

ACTION(echo) {
  const char *text = tw_json_text(tw_json_get(params, "text")), *times = tw_json_get(params, "times");
  printf("echoing %s", text);
  return answer(out, TW_LIST(Q(text), times ? times : "2", Q(tw_json_text(tw_json_get(params, "note")))));
}

ACTION(outcome) {
  TRY(tw_file_write("report.txt", "done", 4, false));
  *out = (tw_outcome){TRY(tw_current())->title, true, "remembered", NULL, "{\"n\":1}", "{\"by\":\"plugin\"}"};
  tw_attach(out, "report.txt");
  return true;
}

ACTION(fail) {
  const char *how = tw_json_text(tw_json_get(params, "how"));
  if (!strcmp(how, "own")) return tw_fail("sold-out", "none left");
  if (!strcmp(how, "native")) return tw_fail("failed", "out of order");
  tw_send((tw_request){.url = "http://localhost:1/"});
  return !strcmp(how, "caught") && answer(out, TW_LIST(Q(tw_error.code), Q(tw_error.needs)));
}

ACTION(facts) {
  tw_progress("halfway", 0.5);
  uint32_t before = tw_time_left_ms();
  usleep(20000);
  return answer(out, TW_LIST(Q(setting("greeting")), truth(30000 < tw_time_left_ms() && tw_time_left_ms() < before)));
}

ACTION(read_page) {
  const tw_element *box = TRY(tw_find("input", "#box", 1));
  const tw_row *rows = TRY(tw_rows("li", NULL, ((tw_column[]){{"b"}, {"a", "href"}, {0}}), 100));
  const tw_choice *choices = TRY(tw_choices("select"));
  const char *row[2], *choice[2];
  for (int i = 0; i < 2; i++) {
    row[i] = tw_format("[%s,%s]", Q(rows[i].values[0]), Q(rows[i].values[1]));
    choice[i] = tw_format("[%s,%s,%s]", Q(choices[i].label), Q(choices[i].value), truth(choices[i].selected));
  }
  if (rows[2].target || choices[2].label) return tw_fail("failed", "a list does not end");
  return answer(out, TW_LIST(Q(TRY(tw_current())->title), Q(TRY(tw_content("text", "h1", NULL))),
      Q(TRY(tw_content("markdown", "#prose", TW_JSON({"links": true})))),
      tw_format("[%s,%s,%s,%s,%s,%s,%g]", Q(box->tag), Q(box->role), Q(box->name), Q(box->value),
                Q(tw_lookup(box->attributes, "id")), truth(has(box->states, "visible")), box->width),
      tw_format("[%s,%s]", row[0], row[1]), tw_format("[%s,%s]", choice[0], choice[1]),
      tw_format("%d", tw_wait_for(TW_LIST("#absent", "h1"), 5000)),
      tw_format("\"%.3s\"", TRY(tw_capture("png", TW_JSON({"target": "h1"})))->data + 1),
      tw_format("\"%.3s\"", TRY(tw_capture("pdf", TW_JSON({"landscape": true})))->data + 1)));
}

ACTION(act) {
  TRY(tw_click("#twice", TW_JSON({"count": 2, "modifiers": ["Shift"]})));
  TRY(tw_hover("#hover"));
  TRY(tw_fill("#name", " Zoë", TW_JSON({"clear": false})));
  TRY(tw_press("End"));
  TRY(tw_select("select", TW_LIST("Large")));
  TRY(tw_set_checked("#agree", true));
  TRY(tw_drag("#from", "#to"));
  TRY(tw_file_write("cv.txt", "hire me", 7, false));
  TRY(tw_upload("#file", TW_LIST("cv.txt")));
  const char *dialog = TRY(tw_click("#ask", NULL))->dialog;
  TRY(tw_answer_dialog(true, "blue"));
  const char *download = TRY(tw_click("#save", NULL))->downloads[0];
  const char *scrolled = TRY(tw_scroll("#pane", 0, 50))->extra, *moved = tw_json_get(scrolled, "moved");
  TRY(tw_scroll_to("#end"));
  moved = tw_format("[%s,%s]", tw_json_at(moved, 0), tw_json_at(moved, 1));
  return answer(out, TW_LIST(Q(dialog), Q(TRY(tw_file_read(download))->data), moved, tw_json_get(scrolled, "above")));
}

ACTION(travel) {
  const tw_effects *opened = TRY(tw_open("/start", NULL)), *back = TRY(tw_back()), *forward = TRY(tw_forward());
  const tw_effects *reloaded = TRY(tw_reload()), *tab = TRY(tw_open("/", TW_JSON({"new_tab": true})));
  const char *status = tw_json_get(opened->extra, "status");
  return answer(out, TW_LIST(tw_format("[%s,%s,%s]", Q(opened->url), truth(opened->navigated), status), Q(back->url),
                             Q(forward->url), Q(reloaded->url), Q(tab->url), Q(TRY(tw_close_tab())->url)));
}

ACTION(request) {
  const tw_pair headers[] = {{"x-token", "<secret>token</secret>"}, {0}};
  const char *moved = tw_format("%s/moved", setting("site"));
  const tw_response *posted = TRY(tw_fetch(((tw_request){"PUT", "/echo", headers, {"dätä", 6}})));
  const tw_response *sent = TRY(tw_send(((tw_request){.url = moved, .options = "{\"timeout_ms\":20000}"})));
  const tw_response *held = TRY(tw_send(((tw_request){.url = moved, .options = "{\"follow_redirects\":false}"})));
  return answer(out, TW_LIST(tw_format("%d", posted->status), Q(tw_lookup(posted->headers, "x-method")),
                             Q(posted->body.data), Q(sent->url), tw_format("%d", held->status)));
}

ACTION(evaluate) {
  return answer(out, TW_LIST(TRY(tw_evaluate("async ({n}) => [n + 1, document.title]", "{\"n\":41}"))));
}

ACTION(store) {
  const char *stored = TRY(tw_storage_get("calls"))->data, *calls = tw_format("%d", stored ? atoi(stored) + 1 : 1);
  TRY(tw_storage_set("calls", calls, strlen(calls)));
  TRY(tw_storage_set("scrap", "true", 4));
  tw_strings keys = TRY(tw_storage_keys());
  TRY(tw_storage_set("scrap", NULL, 0));
  return answer(out, TW_LIST(calls, tw_format("[%s,%s]", Q(keys[0]), Q(keys[1])), Q(TRY(tw_storage_get("scrap"))->data)));
}

ACTION(keep) {
  TRY(tw_file_write("bytes.bin", "\0\xff", 2, false));
  TRY(tw_file_write("bytes.bin", "\7", 1, true));
  const unsigned char *bytes = (const void *)TRY(tw_file_read("bytes.bin"))->data;
  bool listed = has(TRY(tw_file_names()), "bytes.bin");
  TRY(tw_file_remove("bytes.bin"));
  return answer(out, TW_LIST(tw_format("[%d,%d,%d]", bytes[0], bytes[1], bytes[2]), truth(listed),
                             truth(has(TRY(tw_file_names()), "bytes.bin"))));
}

ACTION(bulk) {
  const tw_row *rows;
  for (int i = 0; i < 3; i++) rows = TRY(tw_rows("li", NULL, ((tw_column[]){{"b"}, {""}, {0}}), UINT32_MAX));
  int count = 0;
  while (rows[count].target) count++;
  return answer(out, TW_LIST(tw_format("%d", count), Q(rows[count - 1].values[0])));
}

const tw_plugin plugin = {
    .name = "conformance",
    .version = "1.2.3",
    .description = "Goes through every interface.",
    .permissions = TW_LIST("origin:{settings.site}", "http:{settings.site}", "secret:token", "read", "input",
                           "navigate", "fetch", "fetch-write", "script", "storage", "files"),
    .settings_schema = TW_JSON({"type": "object", "required": ["site", "greeting"],
                                "properties": {"site": {"type": "string"}, "greeting": {"type": "string"}}}),
    .actions = TW_ACTIONS(
        {"echo", "Returns its parameters.",
         TW_JSON({"type": "object", "required": ["text"], "additionalProperties": false, "properties": {
           "text": {"type": "string", "description": "Any text."},
           "times": {"type": "integer", "default": 2},
           "note": {"type": "string"}}}),
         .extra = TW_JSON({"read_only": true}), .run = echo},
        {"outcome", "Fills every field.", .domains = TW_LIST("{settings.site}"),
         .extra = TW_JSON({"start_url": "{settings.site}/start", "terminates_sequence": true}), .run = outcome},
        {"fail", "Fails.",
         TW_JSON({"type": "object", "required": ["how"],
                  "properties": {"how": {"type": "string", "enum": ["own", "native", "host", "caught"]}}}),
         .run = fail},
        {"facts", "Uses context.", .extra = TW_JSON({"timeout_ms": 60000}), .run = facts},
        {"read", "Uses page.", .run = read_page},
        {"act", "Uses input.", .run = act},
        {"travel", "Uses navigation.", .run = travel},
        {"request", "Uses network.", .run = request},
        {"evaluate", "Uses script.", .run = evaluate},
        {"store", "Uses storage.", .run = store},
        {"keep", "Uses files.", .run = keep},
        {"bulk", "Takes in far more than its initial memory.", .extra = TW_JSON({"read_only": true}), .run = bulk}),
};
