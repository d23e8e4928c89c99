package tabwright

import (
	"cmp"
	"math"
	"time"

	page "tabwright/internal/wit/tabwright_plugin_page"
)

// Location is where the tab is.
type Location struct{ URL, Title string }

// Bounds is a box in CSS pixels.
type Bounds struct{ X, Y, Width, Height float64 }

// Element is an element that Find matched.
type Element struct {
	Target     string // Names this element for as long as it lives.
	Tag        string
	Role       string
	Name       string // The accessible name.
	Text       string
	Value      *string // What a form field holds.
	Attributes map[string]string
	States     []string // Such as "visible", "checked" and "disabled".
	Bounds     Bounds   // Where it lies in the viewport.
}

// Column is one value to read from every row.
type Column struct {
	Selector  string // Its first match in the row is read. "" is the row itself.
	Attribute string // Read in place of the text. "href" and "src" come back absolute.
}

// Row is one row of a listing.
type Row struct {
	Target string
	Values []*string // One for each column; nil where the row has no such element or attribute.
}

// Choice is one option of a dropdown.
type Choice struct {
	Label, Value       string
	Selected, Disabled bool
}

// Search narrows Find and Rows. The zero value takes every match on the page.
type Search struct {
	Within string
	Limit  uint32
}

// ContentOptions narrows Content.
type ContentOptions struct {
	Within string `json:"-"`                // Read only this element.
	Links  bool   `json:"links,omitempty"`  // In Markdown, keep the addresses of links.
	Images bool   `json:"images,omitempty"` // In Markdown, keep images.
}

// CaptureOptions narrows Capture. The first two are for images, the rest for a PDF.
type CaptureOptions struct {
	Target          string    `json:"target,omitempty"`
	FullPage        bool      `json:"full_page,omitempty"`
	Landscape       bool      `json:"landscape,omitempty"`
	PrintBackground *bool     `json:"print_background,omitempty"`
	Scale           float64   `json:"scale,omitempty"`
	PaperInches     []float64 `json:"paper_inches,omitempty"` // Width and height.
}

// Current is the address and the title. Needs "read".
func Current() (Location, error) {
	location, err := lift(page.Current())
	return Location{location.Url, location.Title}, err
}

// Content is the page as "snapshot", "markdown", "text" or "html". Needs "read".
func Content(format string, how ContentOptions) (string, error) {
	return lift(page.Content(format, optional(how.Within), options(how)))
}

// Find lists the matches in every granted frame, hidden ones included, without waiting. Needs "read".
func Find(target string, search Search) ([]Element, error) {
	found, err := lift(page.Find(target, optional(search.Within), search.limit()))
	return mapped(found, func(e page.Element) Element {
		return Element{e.Ref, e.Tag, e.Role, e.Name, e.Text, pointer(e.Value), pairs(e.Attributes), e.States, Bounds(e.Bounds)}
	}), err
}

// Rows is like Find, but reads only columns from each match: a whole listing in one call. Needs "read".
func Rows(target string, columns []Column, search Search) ([]Row, error) {
	wanted := mapped(columns, func(c Column) page.Column {
		return page.Column{Selector: c.Selector, Attribute: optional(c.Attribute)}
	})
	found, err := lift(page.Rows(target, optional(search.Within), wanted, search.limit()))
	return mapped(found, func(row page.Row) Row { return Row{row.Ref, mapped(row.Values, pointer)} }), err
}

// Choices lists the options of a native or ARIA dropdown. Needs "read".
func Choices(target string) ([]Choice, error) {
	found, err := lift(page.Choices(target))
	return mapped(found, func(choice page.Choice) Choice { return Choice(choice) }), err
}

// WaitFor returns the index of the first condition to hold, or fails as "timeout". A condition is a
// target (it is visible), "gone:TARGET" or "url:GLOB". A timeout of 0 is the host's. Needs "read".
func WaitFor(timeout time.Duration, conditions ...string) (int, error) {
	index, err := lift(page.WaitFor(conditions, milliseconds(timeout)))
	return int(index), err
}

// Capture is a "png" or "jpeg" of the viewport, or a "pdf" of the page. Needs "read".
func Capture(format string, how CaptureOptions) ([]byte, error) {
	return lift(page.Capture(format, options(how)))
}

func (s Search) limit() uint32 { return cmp.Or(s.Limit, math.MaxInt32) }
