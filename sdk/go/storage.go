package tabwright

import (
	"encoding/json"

	"tabwright/internal/abi"
	storage "tabwright/internal/wit/tabwright_plugin_storage"
)

// StoredKeys lists the keys in the plugin's storage, sorted. Needs "storage".
func StoredKeys() ([]string, error) { return lift(storage.Keys()) }

// Load is the value of a key, if it has one. Needs "storage".
func Load[T any](key string) (value T, found bool, err error) {
	stored, err := lift(storage.Get(key))
	if err != nil || stored.Tag() == abi.OptionNone {
		return value, false, err
	}
	err = json.Unmarshal(stored.Some(), &value)
	return value, true, err
}

// Store keeps a value as JSON at once, even if the action fails later. Needs "storage".
func Store(key string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return check(storage.Set(key, abi.Some(text)))
}

// Forget deletes a key, if there is one. Needs "storage".
func Forget(key string) error { return check(storage.Set(key, abi.None[[]byte]())) }
