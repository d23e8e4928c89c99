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

const tw_plugin plugin = {
    .name = "cprobe",
    .permissions = TW_LIST("origin:current", "read"),
    .actions = TW_ACTIONS({.name = "nothing", .description = "Does nothing.",
                           .extra = TW_JSON({"read_only": true}), .run = nothing},
                          {.name = "rows", .description = "Reads three cells of each table row.",
                           .extra = TW_JSON({"read_only": true}), .run = rows}),
};
