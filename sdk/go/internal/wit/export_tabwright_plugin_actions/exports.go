// Package export_tabwright_plugin_actions is where the generated exports look for their bodies.
// `tabwright plugin build` generates the packages beside it.
package export_tabwright_plugin_actions

import (
	"tabwright/internal/abi"
	actions "tabwright/internal/wit/tabwright_plugin_actions"
)

// Register sets these.
var (
	Describe func() actions.Manifest
	Run      func(action, params string) abi.Result[actions.Outcome, actions.Failure]
)
