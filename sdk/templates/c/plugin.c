#include "tabwright.h"

static bool title(const char *params, tw_outcome *outcome) {
  const tw_location *here = tw_current();
  if (here) outcome->content = here->title;
  return here != NULL;
}

const tw_plugin plugin = {
    .name = "hello",
    .permissions = TW_LIST("origin:current", "read"),
    .actions = TW_ACTIONS({.name = "title", .description = "Returns the title of the current page.",
                           .extra = TW_JSON({"read_only": true}), .run = title}),
};
