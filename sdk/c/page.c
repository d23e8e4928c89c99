#include "convert.h"

const tw_location *tw_current(void) {
  tabwright_plugin_page_location_t found;
  wit_failure failure;
  if (!tabwright_plugin_page_current(&found, &failure)) return failed(&failure);
  return keep(&(tw_location){lift_text(found.url), lift_text(found.title)}, sizeof(tw_location));
}

const char *tw_content(const char *format, const char *within, const char *options) {
  wit_string text;
  wit_failure failure;
  bool ok = tabwright_plugin_page_content(TEXT(format), MAYBE(within), MAYBE(options), &text, &failure);
  return ok ? lift_text(text) : failed(&failure);
}

const tw_element *tw_find(const char *target, const char *within, uint32_t limit) {
  tabwright_plugin_page_list_element_t found;
  wit_failure failure;
  if (!tabwright_plugin_page_find(TEXT(target), MAYBE(within), limit, &found, &failure)) return failed(&failure);
  tw_element *elements = allocate(found.len, sizeof *elements);
  for (size_t i = 0; i < found.len; i++) {
    tabwright_plugin_page_element_t element = found.ptr[i];
    elements[i] = (tw_element){
        .target = lift_text(element.ref),
        .tag = lift_text(element.tag),
        .role = lift_text(element.role),
        .name = lift_text(element.name),
        .text = lift_text(element.text),
        .value = LIFT_MAYBE(element.value),
        .attributes = lift_pairs(element.attributes),
        .states = lift_strings(element.states),
        .x = element.bounds.x,
        .y = element.bounds.y,
        .width = element.bounds.width,
        .height = element.bounds.height,
    };
  }
  return elements;
}

const tw_row *tw_rows(const char *target, const char *within, const tw_column *columns, uint32_t limit) {
  tabwright_plugin_page_list_column_t wanted = {0};
  while (columns[wanted.len].selector) wanted.len++;
  wanted.ptr = allocate(wanted.len, sizeof *wanted.ptr);
  for (size_t i = 0; i < wanted.len; i++) {
    wanted.ptr[i].selector = lower_text(columns[i].selector);
    wanted.ptr[i].attribute = (bindings_option_string_t){columns[i].attribute, lower_text(columns[i].attribute)};
  }
  tabwright_plugin_page_list_row_t found;
  wit_failure failure;
  if (!tabwright_plugin_page_rows(TEXT(target), MAYBE(within), &wanted, limit, &found, &failure)) {
    return failed(&failure);
  }
  tw_row *rows = allocate(found.len, sizeof *rows);
  for (size_t i = 0; i < found.len; i++) {
    bindings_list_option_string_t cells = found.ptr[i].values;
    const char **values = allocate(cells.len, sizeof *values);
    for (size_t j = 0; j < cells.len; j++) values[j] = LIFT_MAYBE(cells.ptr[j]);
    rows[i] = (tw_row){lift_text(found.ptr[i].ref), values};
  }
  return rows;
}

const tw_choice *tw_choices(const char *target) {
  tabwright_plugin_page_list_choice_t found;
  wit_failure failure;
  if (!tabwright_plugin_page_choices(TEXT(target), &found, &failure)) return failed(&failure);
  tw_choice *choices = allocate(found.len, sizeof *choices);
  for (size_t i = 0; i < found.len; i++) {
    tabwright_plugin_page_choice_t choice = found.ptr[i];
    choices[i] = (tw_choice){lift_text(choice.label), lift_text(choice.value), choice.selected, choice.disabled};
  }
  return choices;
}

int tw_wait_for(tw_strings conditions, uint32_t timeout_ms) {
  bindings_list_string_t list = lower_strings(conditions);
  uint32_t index;
  wit_failure failure;
  if (tabwright_plugin_page_wait_for(&list, timeout_ms ? &timeout_ms : NULL, &index, &failure)) return index;
  failed(&failure);
  return -1;
}

const tw_bytes *tw_capture(const char *format, const char *options) {
  bindings_list_u8_t bytes;
  wit_failure failure;
  bool ok = tabwright_plugin_page_capture(TEXT(format), MAYBE(options), &bytes, &failure);
  return ok ? lift_list(bytes) : failed(&failure);
}
