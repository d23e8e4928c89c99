// Between the types of tabwright.h and those of the generated bindings.

#ifndef TABWRIGHT_CONVERT_H
#define TABWRIGHT_CONVERT_H

#include <stdlib.h>
#include <string.h>

#include "bindings.h"
#include "tabwright.h"

typedef bindings_string_t wit_string;
typedef tabwright_plugin_types_failure_t wit_failure;

/// A string for the host to read, and one that may be absent.
#define TEXT(text) (&(wit_string){(uint8_t *)(text), strlen(text)})
#define MAYBE(text) ((text) ? TEXT(text) : NULL)
/// A string from the host that may be absent.
#define LIFT_MAYBE(option) ((option).is_some ? lift_text((option).val) : NULL)

/// Zeroed room for `count` items and one that ends the list.
static inline void *allocate(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory) abort();
  return memory;
}

static inline void *keep(const void *value, size_t size) { return memcpy(allocate(size, 1), value, size); }

/// Takes over the host's buffer. An empty one was never allocated.
static inline tw_bytes lift_bytes(uint8_t *data, size_t size) {
  char *text = realloc(size ? data : NULL, size + 1);
  if (!text) abort();
  text[size] = 0;
  return (tw_bytes){text, size};
}

static inline const char *lift_text(wit_string text) { return lift_bytes(text.ptr, text.len).data; }

static inline const tw_bytes *lift_list(bindings_list_u8_t list) {
  tw_bytes bytes = lift_bytes(list.ptr, list.len);
  return keep(&bytes, sizeof bytes);
}

static inline tw_strings lift_strings(bindings_list_string_t list) {
  const char **texts = allocate(list.len, sizeof *texts);
  for (size_t i = 0; i < list.len; i++) texts[i] = lift_text(list.ptr[i]);
  return texts;
}

static inline const tw_pair *lift_pairs(bindings_list_tuple2_string_string_t list) {
  tw_pair *pairs = allocate(list.len, sizeof *pairs);
  for (size_t i = 0; i < list.len; i++) pairs[i] = (tw_pair){lift_text(list.ptr[i].f0), lift_text(list.ptr[i].f1)};
  return pairs;
}

/// Sets tw_error, and returns NULL.
static inline void *failed(const wit_failure *failure) {
  const char *needs = tw_json_text(tw_json_get(LIFT_MAYBE(failure->extra), "needs"));
  tw_error = (tw_failure){lift_text(failure->code), lift_text(failure->message), needs};
  return NULL;
}

/// A copy, since the bindings free whatever an export returns.
static inline wit_string lower_text(const char *text) {
  size_t size = text ? strlen(text) : 0;
  return (wit_string){size ? keep(text, size) : NULL, size};
}

static inline size_t count_strings(tw_strings texts) {
  size_t count = 0;
  while (texts && texts[count]) count++;
  return count;
}

static inline bindings_list_string_t lower_strings(tw_strings texts) {
  size_t count = count_strings(texts);
  wit_string *list = allocate(count, sizeof *list);
  for (size_t i = 0; i < count; i++) list[i] = lower_text(texts[i]);
  return (bindings_list_string_t){list, count};
}

#endif
