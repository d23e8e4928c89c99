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
			schema["enum"] = strings.Split(values, ",")
		}
		if value := defaultOf(field); value != nil {
			schema["default"] = value
		} else if field.Type.Kind() != reflect.Pointer && !strings.Contains(flags, "omit") {
			required = append(required, name)
		}
		properties[name] = schema
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func defaultOf(field reflect.StructField) json.RawMessage {
	value, ok := field.Tag.Lookup("default")
	switch {
	case !ok:
		return nil
	case field.Type.Kind() == reflect.String:
		return json.RawMessage(options(value).Some())
	default:
		return json.RawMessage(value)
	}
}

// decode reads JSON over the defaults of T's fields.
func decode[T any](text string) (T, error) {
	var value T
	err := setDefaults(reflect.ValueOf(&value).Elem())
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		return value, Fail("invalid", "%v", err)
	}
	return value, nil
}

func setDefaults(value reflect.Value) error {
	if value.Kind() != reflect.Struct {
		return nil
	}
	for index := range value.NumField() {
		field := value.Field(index)
		err := setDefaults(field)
		if preset := defaultOf(value.Type().Field(index)); preset != nil && field.CanSet() {
			err = json.Unmarshal(preset, field.Addr().Interface())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
