#include <string.h>

#include "tabwright.h"

static bool nothing(const char *params, tw_outcome *outcome) {
  outcome->content = "ok";
  return true;
}

static bool rows(const char *params, tw_outcome *outcome) {
  const tw_column columns[] = {{.selector = "td:nth-child(1)"}, {.selector = "a"}, {.selector = "span"}, {0}};
  const tw_row *found = tw_rows("tr", NULL, columns, 10000);
  if (!found) return false;
  size_t count = 0;
  while (found[count].target) count++;
  outcome->content = tw_format("%zu rows", count);
  return true;
}

static bool once(const char *params, tw_outcome *outcome) {
  const char *name = tw_json_text(tw_json_get(params, "primitive"));
  outcome->content = "ok";
  if (!strcmp(name, "content")) return tw_content("markdown", NULL, NULL);
  if (!strcmp(name, "find")) return tw_find("a", NULL, 1000);
  if (!strcmp(name, "choices")) return tw_choices("#Size");
  if (!strcmp(name, "wait-for")) return tw_wait_for(TW_LIST("#out"), 5000) == 0;
  if (!strcmp(name, "capture")) return tw_capture("png", NULL);
  if (!strcmp(name, "click")) return tw_click("#Count", NULL);
  if (!strcmp(name, "hover")) return tw_hover("#Load");
  if (!strcmp(name, "fill")) return tw_fill("#Note", "ten chars ten chars ", NULL);
  if (!strcmp(name, "press")) return tw_press("Backspace");
  if (!strcmp(name, "select")) return tw_select("#Size", TW_LIST("Large"));
  if (!strcmp(name, "drag")) return tw_drag("#Count", "#out");
  if (!strcmp(name, "scroll")) return tw_scroll(NULL, 0, 300);
  if (!strcmp(name, "reload")) return tw_reload();
  if (!strcmp(name, "fetch")) return tw_fetch((tw_request){.url = "/megabyte"});
  if (!strcmp(name, "evaluate")) return tw_evaluate("() => document.title", "null");
  if (!strcmp(name, "storage")) return tw_storage_get("calls") && tw_storage_set("calls", "1", 1);
  if (!strcmp(name, "files")) return tw_file_write("note.txt", "draft", 5, false) && tw_file_read("note.txt");
  return tw_fail("invalid", name);
}

const tw_plugin plugin = {
    .name = "cprobe",
    .permissions = TW_LIST("origin:current", "read", "input", "navigate", "fetch", "script", "storage", "files"),
    .actions = TW_ACTIONS({.name = "nothing", .description = "Does nothing.",
                           .extra = TW_JSON({"read_only": true}), .run = nothing},
                          {.name = "rows", .description = "Reads three cells of each table row.",
                           .extra = TW_JSON({"read_only": true}), .run = rows},
                          {"once", "Calls one primitive.",
                           TW_JSON({"type": "object", "properties": {"primitive": {"type": "string"}}}), .run = once}),
};
