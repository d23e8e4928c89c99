package main

import (
	"errors"
	"fmt"

	tw "tabwright"
)

func nothing(struct{}) (string, error) { return "ok", nil }

func rows(struct{}) (string, error) {
	columns := []tw.Column{{Selector: "td:nth-child(1)"}, {Selector: "a"}, {Selector: "span"}}
	found, err := tw.Rows("tr", columns, tw.Search{})
	return fmt.Sprintf("%d rows", len(found)), err
}

func once(params struct {
	Primitive string `json:"primitive"`
}) (_ string, err error) {
	switch params.Primitive {
	case "content":
		_, err = tw.Content("markdown", tw.ContentOptions{})
	case "find":
		_, err = tw.Find("a", tw.Search{Limit: 1000})
	case "choices":
		_, err = tw.Choices("#Size")
	case "wait-for":
		_, err = tw.WaitFor(0, "#out")
	case "capture":
		_, err = tw.Capture("png", tw.CaptureOptions{})
	case "click":
		_, err = tw.Click("#Count")
	case "hover":
		_, err = tw.Hover("#Load")
	case "fill":
		_, err = tw.Fill("#Note", "ten chars ten chars ")
	case "press":
		_, err = tw.Press("Backspace")
	case "select":
		_, err = tw.Select("#Size", "Large")
	case "drag":
		_, err = tw.Drag("#Count", "#out")
	case "scroll":
		_, err = tw.Scroll("", 0, 300)
	case "reload":
		_, err = tw.Reload()
	case "fetch":
		_, err = tw.Fetch(tw.Request{URL: "/megabyte"})
	case "evaluate":
		_, err = tw.Evaluate[string]("() => document.title", nil)
	case "storage":
		calls, _, loading := tw.Load[int]("calls")
		err = errors.Join(loading, tw.Store("calls", calls+1))
	case "files":
		if err = tw.WriteFile("note.txt", []byte("draft")); err == nil {
			_, err = tw.ReadFile("note.txt")
		}
	default:
		err = tw.Fail("invalid", params.Primitive)
	}
	return "ok", err
}

func init() {
	permissions := []string{"origin:current", "read", "input", "navigate", "fetch", "script", "storage", "files"}
	tw.Register(tw.Plugin{Name: "goprobe", Permissions: permissions, Actions: []tw.Action{
		{Name: "nothing", Description: "Does nothing.", ReadOnly: true, Run: tw.Func(nothing)},
		{Name: "rows", Description: "Reads three cells of each table row.", ReadOnly: true, Run: tw.Func(rows)},
		{Name: "once", Description: "Calls one primitive.", Run: tw.Func(once)},
	}})
}

func main() {}
