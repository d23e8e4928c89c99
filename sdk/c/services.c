// The interfaces that do not drive the page: context, network, script, storage and files.

#include "convert.h"

static wit_failure failure;

const char *tw_settings(void) {
  wit_string json;
  tabwright_plugin_context_settings(&json);
  return lift_text(json);
}

void tw_progress(const char *message, float fraction) {
  tabwright_plugin_context_progress(TEXT(message), fraction < 0 ? NULL : &fraction);
}

uint32_t tw_time_left_ms(void) { return tabwright_plugin_context_time_left_ms(); }

static const tw_response *exchange(__typeof__(tabwright_plugin_network_fetch) via, tw_request request) {
  bindings_list_tuple2_string_string_t headers = {0};
  while (request.headers && request.headers[headers.len].name) headers.len++;
  headers.ptr = allocate(headers.len, sizeof *headers.ptr);
  for (size_t i = 0; i < headers.len; i++) {
    headers.ptr[i].f0 = lower_text(request.headers[i].name);
    headers.ptr[i].f1 = lower_text(request.headers[i].value);
  }
  tabwright_plugin_network_request_t sent = {
      .method = lower_text(request.method ? request.method : "GET"),
      .url = lower_text(request.url),
      .headers = headers,
      .body = {(uint8_t *)request.body.data, request.body.size},
  };
  tabwright_plugin_network_response_t got;
  if (!via(&sent, MAYBE(request.options), &got, &failure)) return failed(&failure);
  tw_response response = {lift_text(got.url), got.status, lift_pairs(got.headers), *lift_list(got.body)};
  return keep(&response, sizeof response);
}

const tw_response *tw_fetch(tw_request request) { return exchange(tabwright_plugin_network_fetch, request); }

const tw_response *tw_send(tw_request request) { return exchange(tabwright_plugin_network_send, request); }

const char *tw_evaluate(const char *source, const char *argument) {
  wit_string json;
  bool ok = tabwright_plugin_script_evaluate(TEXT(source), TEXT(argument ? argument : "null"), NULL, &json, &failure);
  return ok ? lift_text(json) : failed(&failure);
}

tw_strings tw_storage_keys(void) {
  bindings_list_string_t keys;
  return tabwright_plugin_storage_keys(&keys, &failure) ? lift_strings(keys) : failed(&failure);
}

const tw_bytes *tw_storage_get(const char *key) {
  static const tw_bytes absent;
  bindings_option_list_u8_t value;
  if (!tabwright_plugin_storage_get(TEXT(key), &value, &failure)) return failed(&failure);
  return value.is_some ? lift_list(value.val) : &absent;
}

bool tw_storage_set(const char *key, const void *data, size_t size) {
  bindings_list_u8_t value = {(uint8_t *)data, size};
  return tabwright_plugin_storage_set(TEXT(key), data ? &value : NULL, &failure) || failed(&failure);
}

tw_strings tw_file_names(void) {
  bindings_list_string_t names;
  return tabwright_plugin_files_names(&names, &failure) ? lift_strings(names) : failed(&failure);
}

const tw_bytes *tw_file_read(const char *name) {
  bindings_list_u8_t content;
  return tabwright_plugin_files_read(TEXT(name), &content, &failure) ? lift_list(content) : failed(&failure);
}

bool tw_file_write(const char *name, const void *data, size_t size, bool append) {
  bindings_list_u8_t content = {(uint8_t *)data, size};
  return tabwright_plugin_files_write(TEXT(name), &content, append, &failure) || failed(&failure);
}

bool tw_file_remove(const char *name) { return tabwright_plugin_files_remove(TEXT(name), &failure) || failed(&failure); }
