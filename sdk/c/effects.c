// Input and navigation, which all answer with effects.

#include "convert.h"

static tabwright_plugin_types_effects_t caused;
static wit_failure failure;

#define ANSWER &caused, &failure

static const tw_effects *lift(bool ok) {
  if (!ok) return failed(&failure);
  tw_effects effects = {lift_text(caused.url), caused.navigated, LIFT_MAYBE(caused.dialog),
                        lift_strings(caused.downloads), LIFT_MAYBE(caused.extra)};
  return keep(&effects, sizeof effects);
}

const tw_effects *tw_click(const char *target, const char *options) {
  return lift(tabwright_plugin_input_click(TEXT(target), MAYBE(options), ANSWER));
}

const tw_effects *tw_hover(const char *target) { return lift(tabwright_plugin_input_hover(TEXT(target), ANSWER)); }

const tw_effects *tw_fill(const char *target, const char *text, const char *options) {
  return lift(tabwright_plugin_input_fill(TEXT(target), TEXT(text), MAYBE(options), ANSWER));
}

const tw_effects *tw_select(const char *target, tw_strings choices) {
  bindings_list_string_t list = lower_strings(choices);
  return lift(tabwright_plugin_input_select(TEXT(target), &list, ANSWER));
}

const tw_effects *tw_set_checked(const char *target, bool checked) {
  return lift(tabwright_plugin_input_set_checked(TEXT(target), checked, ANSWER));
}

const tw_effects *tw_press(const char *keys) { return lift(tabwright_plugin_input_press(TEXT(keys), ANSWER)); }

const tw_effects *tw_scroll(const char *within, int32_t x, int32_t y) {
  return lift(tabwright_plugin_input_scroll(MAYBE(within), x, y, ANSWER));
}

const tw_effects *tw_scroll_to(const char *target) {
  return lift(tabwright_plugin_input_scroll_to(TEXT(target), ANSWER));
}

const tw_effects *tw_drag(const char *source, const char *destination) {
  return lift(tabwright_plugin_input_drag(TEXT(source), TEXT(destination), ANSWER));
}

const tw_effects *tw_upload(const char *target, tw_strings names) {
  bindings_list_string_t list = lower_strings(names);
  return lift(tabwright_plugin_input_upload(TEXT(target), &list, ANSWER));
}

const tw_effects *tw_answer_dialog(bool accept, const char *text) {
  return lift(tabwright_plugin_input_answer_dialog(accept, MAYBE(text), ANSWER));
}

const tw_effects *tw_open(const char *url, const char *options) {
  return lift(tabwright_plugin_navigation_open(TEXT(url), MAYBE(options), ANSWER));
}

const tw_effects *tw_back(void) { return lift(tabwright_plugin_navigation_back(ANSWER)); }

const tw_effects *tw_forward(void) { return lift(tabwright_plugin_navigation_forward(ANSWER)); }

const tw_effects *tw_reload(void) { return lift(tabwright_plugin_navigation_reload(ANSWER)); }

const tw_effects *tw_close_tab(void) { return lift(tabwright_plugin_navigation_close_tab(ANSWER)); }
