package tabwright

import (
	"encoding/json"

	"tabwright/internal/abi"
	types "tabwright/internal/wit/tabwright_plugin_types"
)

// Effects is what an input or a navigation caused, once the page had settled.
type Effects struct {
	URL       string   // The address of the active tab.
	Navigated bool     // The tab now shows another page.
	Dialog    *string  // The message of a dialog that waits for AnswerDialog.
	Downloads []string // Downloads that finished, by their file names.
	Status    int      // The HTTP status of the page that was loaded, or 0.
	OpenedTab bool     `json:"opened_tab"` // A tab opened, and is now the active one.
	Notes     []string // Caveats, such as a field that holds other text than was typed.

	// After Scroll: the pixels that the pane moved, and those on either side of its visible part.
	Moved        [2]int
	Above, Below int
}

func act(result abi.Result[types.Effects, types.Failure]) (Effects, error) {
	raw, err := lift(result)
	effects := Effects{URL: raw.Url, Navigated: raw.Navigated, Dialog: pointer(raw.Dialog), Downloads: raw.Downloads}
	_ = json.Unmarshal([]byte(raw.Extra.Some()), &effects) // There may be no extra.
	return effects, err
}
