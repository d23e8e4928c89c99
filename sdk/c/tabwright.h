// Write a Tabwright plugin in C: define `const tw_plugin plugin`.
//
// A call to the host returns when it is done. On failure it returns NULL or false, and tw_error
// says why. Nothing needs freeing, since each action runs in a fresh instance. Strings are UTF-8,
// and lists of them end with NULL. Printing writes to the plugin's log.
//
// A target names an element: a ref (e12), text=Sign in, label=Email, role=button[name="Save"] or a
// CSS selector. `options` and `extra` are JSON objects or NULL; wit/ lists their keys.

#ifndef TABWRIGHT_H
#define TABWRIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- Declaring a plugin ----

typedef const char *const *tw_strings;

#define TW_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TW_ACTIONS(...) ((const tw_action[]){__VA_ARGS__, {0}})
/// JSON written as it is, without escaped quotes.
#define TW_JSON(...) #__VA_ARGS__

/// It is read after the action has returned, so it must not point at local arrays: see tw_format.
typedef struct {
  const char *content;          ///< Text for the model.
  bool content_once;            ///< The model sees `content` for one step only.
  const char *long_term_memory; ///< What the model's history keeps in place of `content`.
  tw_strings attachments;       ///< Files to hand to the caller. tw_attach adds one.
  const char *data;             ///< JSON: the result for programs.
  const char *metadata;         ///< A JSON object, which the model is not shown.
} tw_outcome;

/// Hands one of the plugin's files to the caller.
void tw_attach(tw_outcome *outcome, const char *name);

typedef struct {
  const char *name;        ///< Lower-case letters, digits and "_".
  const char *description; ///< Written for a model that has to choose an action.
  const char *schema;      ///< JSON Schema of the parameters, or NULL for none.
  tw_strings domains;      ///< It is offered on these origins only.
  const char *extra;       ///< Such as TW_JSON({"read_only": true}).
  /// `params` is a JSON object that has passed `schema`. Returning false reports tw_error.
  bool (*run)(const char *params, tw_outcome *outcome);
} tw_action;

typedef struct {
  const char *name; ///< Lower-case letters and digits.
  const char *version;
  const char *description;
  tw_strings permissions;      ///< Such as "read" and "origin:current".
  const char *settings_schema; ///< JSON Schema of tw_settings().
  const tw_action *actions;
} tw_plugin;

extern const tw_plugin plugin;

// ---- Failures ----

typedef struct {
  const char *code;    ///< A stable name for programs, such as "not-found" or "denied".
  const char *message; ///< The cause, and what to do next.
  const char *needs;   ///< For a denial, the permission that would lift it.
} tw_failure;

/// The last failure.
extern tw_failure tw_error;
/// Sets tw_error and returns false, for `return tw_fail(...)`.
bool tw_fail(const char *code, const char *message);

// ---- Text and JSON. The readers take valid JSON or NULL, and give NULL for what is not there. ----

/// Like sprintf, into memory that lasts.
__attribute__((format(printf, 1, 2))) const char *tw_format(const char *format, ...);
/// The JSON text of an object's member.
const char *tw_json_get(const char *object, const char *key);
/// The JSON text of an array's item.
const char *tw_json_at(const char *array, size_t index);
/// What a JSON string says.
const char *tw_json_text(const char *string);
/// Text as a JSON string; NULL as null.
const char *tw_json_quote(const char *text);

/// A list of these ends with a NULL name.
typedef struct {
  const char *name, *value;
} tw_pair;

/// Those from the host are followed by a zero byte, so that text can be used as it is.
typedef struct {
  const char *data;
  size_t size;
} tw_bytes;

/// The value of a name in attributes or headers.
const char *tw_lookup(const tw_pair *pairs, const char *name);

// ---- Context: needs no permission ----

/// The operator's settings, as a JSON object.
const char *tw_settings(void);
/// `fraction` runs from 0 to 1; a negative one is unknown.
void tw_progress(const char *message, float fraction);
uint32_t tw_time_left_ms(void);

// ---- Page: needs "read". `within` is a target or NULL. ----

typedef struct {
  const char *url, *title;
} tw_location;

typedef struct {
  const char *target; ///< Names this element for as long as it lives.
  const char *tag, *role, *name, *text;
  const char *value; ///< What a form field holds, or NULL.
  const tw_pair *attributes;
  tw_strings states; ///< Such as "visible", "checked" and "disabled".
  double x, y, width, height;
} tw_element;

typedef struct {
  const char *selector;  ///< Its first match in the row is read. "" is the row itself.
  const char *attribute; ///< Read in place of the text, unless NULL.
} tw_column;

typedef struct {
  const char *target;
  const char *const *values; ///< One for each column; NULL where the row has none.
} tw_row;

typedef struct {
  const char *label, *value;
  bool selected, disabled;
} tw_choice;

const tw_location *tw_current(void);
/// `format` is "snapshot", "markdown", "text" or "html".
const char *tw_content(const char *format, const char *within, const char *options);
/// Hidden matches too, without waiting. The list ends with a NULL target.
const tw_element *tw_find(const char *target, const char *within, uint32_t limit);
/// `columns` ends with a NULL selector, and the list with a NULL target.
const tw_row *tw_rows(const char *target, const char *within, const tw_column *columns, uint32_t limit);
/// A dropdown's options. The list ends with a NULL label.
const tw_choice *tw_choices(const char *target);
/// The index of the first condition to hold (a target, "gone:TARGET" or "url:GLOB"), or -1 on
/// failure. A timeout of 0 is the host's.
int tw_wait_for(tw_strings conditions, uint32_t timeout_ms);
/// `format` is "png", "jpeg" or "pdf".
const tw_bytes *tw_capture(const char *format, const char *options);

// ---- Input: needs "input" ----

/// What an input or a navigation caused, once the page had settled.
typedef struct {
  const char *url;
  bool navigated;
  const char *dialog;   ///< The message of a dialog that waits for an answer, or NULL.
  tw_strings downloads; ///< By their file names.
  const char *extra;
} tw_effects;

const tw_effects *tw_click(const char *target, const char *options);
const tw_effects *tw_hover(const char *target);
/// "<secret>NAME</secret>" types that secret.
const tw_effects *tw_fill(const char *target, const char *text, const char *options);
const tw_effects *tw_select(const char *target, tw_strings choices);
const tw_effects *tw_set_checked(const char *target, bool checked);
const tw_effects *tw_press(const char *keys);
const tw_effects *tw_scroll(const char *within, int32_t x, int32_t y);
const tw_effects *tw_scroll_to(const char *target);
const tw_effects *tw_drag(const char *source, const char *destination);
const tw_effects *tw_upload(const char *target, tw_strings names);
const tw_effects *tw_answer_dialog(bool accept, const char *text);

// ---- Navigation: needs "navigate" ----

const tw_effects *tw_open(const char *url, const char *options);
const tw_effects *tw_back(void);
const tw_effects *tw_forward(void);
const tw_effects *tw_reload(void);
/// Closes the newest tab that this call opened.
const tw_effects *tw_close_tab(void);

// ---- Network ----

typedef struct {
  const char *method; ///< GET when NULL.
  const char *url;
  const tw_pair *headers;
  tw_bytes body;
  const char *options;
} tw_request;

typedef struct {
  const char *url; ///< The address that answered, after redirects.
  int status;
  const tw_pair *headers;
  tw_bytes body;
} tw_response;

/// As the logged-in user. Needs "fetch" for GET and HEAD, and "fetch-write" for any other method.
const tw_response *tw_fetch(tw_request request);
/// With no cookies. Needs an "http:PATTERN" that matches the URL.
const tw_response *tw_send(tw_request request);

// ---- Script: needs "script" ----

/// Calls a JavaScript function in the page. The argument and the result are JSON.
const char *tw_evaluate(const char *source, const char *argument);

// ---- Storage: needs "storage" ----

tw_strings tw_storage_keys(void);
/// `data` is NULL when the key has no value.
const tw_bytes *tw_storage_get(const char *key);
/// NULL `data` deletes the key.
bool tw_storage_set(const char *key, const void *data, size_t size);

// ---- Files: needs "files" ----

tw_strings tw_file_names(void);
const tw_bytes *tw_file_read(const char *name);
bool tw_file_write(const char *name, const void *data, size_t size, bool append);
bool tw_file_remove(const char *name);

#endif
