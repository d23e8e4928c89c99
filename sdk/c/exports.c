// The component's exports, over the author's `plugin`.

#include <stdio.h>

#include "convert.h"

#define LOWER_MAYBE(text) {(text) != NULL, lower_text(text)}

// The bindings expect this from an object file that holds the WIT. `plugin build` adds that itself.
void __component_type_object_force_link_bindings(void) {}

tw_failure tw_error = {"failed", "the action returned false without calling tw_fail", NULL};

bool tw_fail(const char *code, const char *message) {
  tw_error = (tw_failure){tw_format("%s", code), tw_format("%s", message), NULL};
  return false;
}

void tw_attach(tw_outcome *outcome, const char *name) {
  size_t count = count_strings(outcome->attachments);
  const char **names = allocate(count + 1, sizeof *names);
  for (size_t i = 0; i < count; i++) names[i] = outcome->attachments[i];
  names[count] = tw_format("%s", name);
  outcome->attachments = names;
}

static const char *or_else(const char *text, const char *otherwise) { return text ? text : otherwise; }

void exports_tabwright_plugin_actions_describe(exports_tabwright_plugin_actions_manifest_t *manifest) {
  size_t count = 0;
  while (plugin.actions && plugin.actions[count].name) count++;
  exports_tabwright_plugin_actions_action_spec_t *specs = allocate(count, sizeof *specs);
  for (size_t i = 0; i < count; i++) {
    const tw_action *action = &plugin.actions[i];
    const char *no_params = TW_JSON({"type" : "object", "properties" : {}, "additionalProperties" : false});
    specs[i] = (exports_tabwright_plugin_actions_action_spec_t){
        .name = lower_text(action->name),
        .description = lower_text(action->description),
        .schema = lower_text(or_else(action->schema, no_params)),
        .domains = lower_strings(action->domains),
        .extra = LOWER_MAYBE(action->extra),
    };
  }
  *manifest = (exports_tabwright_plugin_actions_manifest_t){
      .name = lower_text(plugin.name),
      .version = lower_text(or_else(plugin.version, "0.1.0")),
      .description = lower_text(plugin.description),
      .permissions = lower_strings(plugin.permissions),
      .actions = {specs, count},
      .extra = {true, lower_text(tw_format("{\"settings_schema\":%s}", or_else(plugin.settings_schema, "null")))},
  };
}

static bool run(const char *name, const char *params, tw_outcome *outcome) {
  for (const tw_action *action = plugin.actions; action && action->name; action++) {
    if (!strcmp(action->name, name)) return action->run(params, outcome);
  }
  return tw_fail("unknown-action", tw_format("no action is named %s", name));
}

bool exports_tabwright_plugin_actions_run(wit_string *action, wit_string *params,
                                          exports_tabwright_plugin_actions_outcome_t *result, wit_failure *failure) {
  tw_outcome outcome = {0};
  bool succeeded = run(lift_text(*action), lift_text(*params), &outcome);
  // The instance is dropped without an exit, which would lose what is buffered.
  fflush(stdout);
  if (!succeeded) {
    const char *extra = tw_format("{\"needs\":%s}", tw_json_quote(tw_error.needs));
    *failure = (wit_failure){lower_text(tw_error.code), lower_text(tw_error.message), {true, lower_text(extra)}};
    return false;
  }
  const char *data = or_else(outcome.data, "null"), *metadata = or_else(outcome.metadata, "null");
  *result = (exports_tabwright_plugin_actions_outcome_t){
      .content = LOWER_MAYBE(outcome.content),
      .content_once = outcome.content_once,
      .long_term_memory = LOWER_MAYBE(outcome.long_term_memory),
      .attachments = lower_strings(outcome.attachments),
      .extra = {true, lower_text(tw_format("{\"data\":%s,\"metadata\":%s}", data, metadata))},
  };
  return true;
}
