package tabwright

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// schemaOf is the JSON Schema of what encoding/json reads into a type. A struct that holds itself,
// and so is among its parents, takes any value at that depth.
func schemaOf(t reflect.Type, parents []reflect.Type) object {
	switch kind := t.Kind(); {
	case kind == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return object{"type": "string"}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return object{}
	case kind == reflect.Bool:
		return object{"type": "boolean"}
	case kind >= reflect.Int && kind <= reflect.Int64:
		return object{"type": "integer"}
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return object{"type": "integer", "minimum": 0}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return object{"type": "number"}
	case kind == reflect.Pointer:
		return schemaOf(t.Elem(), parents)
	case kind == reflect.Slice || kind == reflect.Array:
		return object{"type": "array", "items": schemaOf(t.Elem(), parents)}
	case kind == reflect.Map:
		return object{"type": "object", "additionalProperties": schemaOf(t.Elem(), parents)}
	case kind == reflect.Struct && !slices.Contains(parents, t):
		return structSchema(t, append(parents, t))
	default:
		return object{}
	}
}

func structSchema(t reflect.Type, parents []reflect.Type) object {
	properties, required := object{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		name, flags, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		name = cmp.Or(name, field.Name)
		schema := schemaOf(field.Type, parents)
		if doc, ok := field.Tag.Lookup("doc"); ok {
			schema["description"] = doc
		}
		if values, ok := field.Tag.Lookup("enum"); ok {
			chosen, isList := schema["items"].(object)
			if !isList {
				chosen = schema
			}
			chosen["enum"] = mapped(strings.Split(values, ","), func(text string) json.RawMessage { return literal(chosen, text) })
		}
		if text, ok := field.Tag.Lookup("default"); ok {
			schema["default"] = literal(schema, text)
		} else if field.Type.Kind() != reflect.Pointer && !strings.Contains(flags, "omit") {
			required = append(required, name)
		}
		properties[name] = schema
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// literal is the JSON that a tag's text stands for. Text needs no quotes there.
func literal(schema object, text string) json.RawMessage {
	if schema["type"] == "string" {
		text = options(text).Some()
	}
	return json.RawMessage(text)
}

// decode reads JSON that has passed T's schema, with the defaults of that schema.
func decode[T any](text string) (value T, err error) {
	filled := withDefaults(json.RawMessage(text), schemaOf(reflect.TypeFor[T](), nil))
	if err := json.Unmarshal(filled, &value); err != nil {
		return value, Fail("invalid", "%v", err)
	}
	return value, nil
}

func withDefaults(value json.RawMessage, schema object) json.RawMessage {
	var items []json.RawMessage
	var members map[string]json.RawMessage
	if inner, ok := schema["items"].(object); ok && json.Unmarshal(value, &items) == nil {
		fill := func(item json.RawMessage) json.RawMessage { return withDefaults(item, inner) }
		return json.RawMessage(options(mapped(items, fill)).Some())
	}
	if schema["type"] != "object" || json.Unmarshal(value, &members) != nil || members == nil {
		return value
	}
	properties, _ := schema["properties"].(object)
	for name, member := range members {
		inner, declared := properties[name].(object)
		if !declared {
			inner, _ = schema["additionalProperties"].(object)
		}
		members[name] = withDefaults(member, inner)
	}
	for name, property := range properties {
		if preset, ok := property.(object)["default"].(json.RawMessage); ok && members[name] == nil {
			members[name] = preset
		}
	}
	return json.RawMessage(options(members).Some())
}
