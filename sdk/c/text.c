// Just enough JSON to read parameters and write results. The host only sends valid JSON.

#include <stdarg.h>
#include <stdio.h>

#include "convert.h"

const char *tw_format(const char *format, ...) {
  va_list measured, written;
  va_start(measured, format);
  va_copy(written, measured);
  size_t size = vsnprintf(NULL, 0, format, measured);
  char *text = allocate(size, 1);
  vsnprintf(text, size + 1, format, written);
  va_end(measured);
  va_end(written);
  return text;
}

const char *tw_lookup(const tw_pair *pairs, const char *name) {
  while (pairs->name && strcmp(pairs->name, name)) pairs++;
  return pairs->value;
}

static const char *skip_separators(const char *json) { return json + strspn(json, " \t\r\n,:"); }

static const char *skip_value(const char *json) {
  if (*json == '"') {
    for (json++; *json && *json != '"'; json++) json += *json == '\\' && json[1];
  } else if (*json == '[' || *json == '{') {
    for (json = skip_separators(json + 1); !strchr("]}", *json);) json = skip_separators(skip_value(json));
  } else {
    return json + strcspn(json, " \t\r\n,:]}");
  }
  return json + (*json != 0);
}

/// The first thing inside an object or array, and the one after it. NULL at the end.
static const char *next_item(const char *json) {
  json = skip_separators(json);
  return strchr("]}", *json) ? NULL : json;
}

static const char *first_item(const char *json, char bracket) {
  return json && *skip_separators(json) == bracket ? next_item(skip_separators(json) + 1) : NULL;
}

static const char *copy_value(const char *json) { return json ? keep(json, skip_value(json) - json) : NULL; }

const char *tw_json_at(const char *array, size_t index) {
  const char *item = first_item(array, '[');
  while (item && index--) item = next_item(skip_value(item));
  return copy_value(item);
}

const char *tw_json_get(const char *object, const char *key) {
  for (const char *item = first_item(object, '{'); item && *item == '"';) {
    const char *name = tw_json_text(item), *value = skip_separators(skip_value(item));
    bool found = !strcmp(name, key);
    free((void *)name);
    if (found) return copy_value(value);
    item = next_item(skip_value(value));
  }
  return NULL;
}

static char *put_utf8(char *out, unsigned code) {
  int tail = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
  *out++ = (tail ? 0xff80 >> tail : 0) | code >> 6 * tail;
  while (tail--) *out++ = 0x80 | (code >> 6 * tail & 0x3f);
  return out;
}

static unsigned read_hex(const char *digits) {
  char four[5] = {0};
  return strtoul(strncpy(four, digits, 4), NULL, 16);
}

const char *tw_json_text(const char *string) {
  if (!string || *string != '"') return NULL;
  const char *end = skip_value(string) - 1, *escapes = "b\bf\fn\nr\rt\t";
  char *text = allocate(end - string, 1), *out = text;
  for (const char *in = string + 1; in < end; in++) {
    if (*in != '\\') {
      *out++ = *in;
    } else if (*++in != 'u') {
      const char *escape = strchr(escapes, *in);
      *out++ = escape ? escape[1] : *in;
    } else {
      unsigned code = read_hex(in + 1);
      in += 4;
      if (code >> 10 == 0xd800 >> 10 && end - in > 6 && in[1] == '\\' && in[2] == 'u') {
        code = 0x10000 + ((code & 0x3ff) << 10 | (read_hex(in + 3) & 0x3ff));
        in += 6;
      }
      out = put_utf8(out, code);
    }
  }
  return text;
}

const char *tw_json_quote(const char *text) {
  if (!text) return "null";
  char *string = allocate(6 * strlen(text) + 2, 1), *out = string;
  *out++ = '"';
  for (; *text; text++) {
    if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') {
      out += sprintf(out, "\\u%04x", *text);
    } else {
      *out++ = *text;
    }
  }
  *out = '"';
  return string;
}
