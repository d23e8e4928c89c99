package tabwright

import (
	"tabwright/internal/abi"
	navigation "tabwright/internal/wit/tabwright_plugin_navigation"
)

// Open loads a URL, which may be relative to the current page. Needs "navigate".
func Open(url string) (Effects, error) { return act(navigation.Open(url, abi.None[string]())) }

// OpenTab loads a URL in a new tab, which becomes the active one. Needs "navigate".
func OpenTab(url string) (Effects, error) {
	return act(navigation.Open(url, abi.Some(`{"new_tab":true}`)))
}

// Back goes one entry back in the tab's history. Needs "navigate".
func Back() (Effects, error) { return act(navigation.Back()) }

// Forward goes one entry forward in the tab's history. Needs "navigate".
func Forward() (Effects, error) { return act(navigation.Forward()) }

// Reload loads the current page again. Needs "navigate".
func Reload() (Effects, error) { return act(navigation.Reload()) }

// CloseTab closes the newest tab that this call opened, and returns to its opener. Needs "navigate".
func CloseTab() (Effects, error) { return act(navigation.CloseTab()) }
