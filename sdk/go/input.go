package tabwright

import input "tabwright/internal/wit/tabwright_plugin_input"

// ClickOptions says how to click. The zero value is one plain click.
type ClickOptions struct {
	Button    string   `json:"button,omitempty"`    // "left", "right" or "middle".
	Count     int      `json:"count,omitempty"`     // 2 is a double click.
	Modifiers []string `json:"modifiers,omitempty"` // Keys held down, such as "Shift".
}

// FillOptions says how to type. The zero value replaces the field's text.
type FillOptions struct {
	Append bool // Keep what the field holds.
	Submit bool // Press Enter afterwards.
}

// Click clicks an element, once it can take the click. Needs "input".
func Click(target string) (Effects, error) { return ClickWith(target, ClickOptions{}) }

// ClickWith clicks with another button, more than once, or with keys held down. Needs "input".
func ClickWith(target string, how ClickOptions) (Effects, error) {
	return act(input.Click(target, options(how)))
}

// Hover moves the pointer onto an element. Needs "input".
func Hover(target string) (Effects, error) { return act(input.Hover(target)) }

// Fill replaces a field's text. "<secret>NAME</secret>" types that secret. Needs "input".
func Fill(target, text string) (Effects, error) { return FillWith(target, text, FillOptions{}) }

// FillWith is like Fill, but can keep the field's text or press Enter afterwards. Needs "input".
func FillWith(target, text string, how FillOptions) (Effects, error) {
	return act(input.Fill(target, valid(text), options(object{"clear": !how.Append, "submit": how.Submit})))
}

// Select picks options of a native or ARIA dropdown, each by its label or value. Needs "input".
func Select(target string, choices ...string) (Effects, error) {
	return act(input.Select(target, choices))
}

// SetChecked brings a checkbox, radio button or switch into the given state. Needs "input".
func SetChecked(target string, checked bool) (Effects, error) {
	return act(input.SetChecked(target, checked))
}

// Press presses a key or a chord, such as "Control+a", on the focused element. Needs "input".
func Press(keys string) (Effects, error) { return act(input.Press(keys)) }

// Scroll moves the pane at within, or with "" the main one, rightwards and downwards. Needs "input".
func Scroll(within string, x, y int) (Effects, error) {
	return act(input.Scroll(optional(within), int32(x), int32(y)))
}

// ScrollTo brings an element into view. Needs "input".
func ScrollTo(target string) (Effects, error) { return act(input.ScrollTo(target)) }

// Drag drags one element onto another. Needs "input".
func Drag(source, destination string) (Effects, error) { return act(input.Drag(source, destination)) }

// Upload gives some of the plugin's files to a file input, or to its button. Needs "input" and "files".
func Upload(target string, names ...string) (Effects, error) { return act(input.Upload(target, names)) }

// AnswerDialog accepts or dismisses the waiting dialog. The text answers a prompt. Needs "input".
func AnswerDialog(accept bool, text string) (Effects, error) {
	return act(input.AnswerDialog(accept, optional(text)))
}
