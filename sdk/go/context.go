package tabwright

import (
	"time"

	"tabwright/internal/abi"
	context "tabwright/internal/wit/tabwright_plugin_context"
)

// Settings reads the operator's settings into the struct that Plugin.Settings names.
func Settings[T any]() (T, error) { return decode[T](context.Settings()) }

// Progress tells the caller how the action is getting on. The fraction runs from 0 to 1; a
// negative one is unknown.
func Progress(message string, fraction float32) {
	known := abi.None[float32]()
	if fraction >= 0 {
		known = abi.Some(fraction)
	}
	context.Progress(valid(message), known)
}

// TimeLeft is the time until the host stops this call.
func TimeLeft() time.Duration { return time.Duration(context.TimeLeftMs()) * time.Millisecond }
