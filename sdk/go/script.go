package tabwright

import (
	"encoding/json"

	"tabwright/internal/abi"
	script "tabwright/internal/wit/tabwright_plugin_script"
)

// Evaluate calls a JavaScript function in the page, such as "(n) => n + 1", and awaits its result.
// Needs "script", which is full control of the granted sites.
func Evaluate[T any](source string, argument any) (value T, err error) {
	sent, err := json.Marshal(argument)
	if err != nil {
		return value, err
	}
	text, err := lift(script.Evaluate(source, string(sent), abi.None[string]()))
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	return value, err
}
