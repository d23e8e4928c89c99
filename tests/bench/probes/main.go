package main

import (
	"fmt"

	tw "tabwright"
)

func nothing(struct{}) (string, error) { return "ok", nil }

func rows(struct{}) (string, error) {
	columns := []tw.Column{{Selector: "td:nth-child(1)"}, {Selector: "a"}, {Selector: "span"}}
	found, err := tw.Rows("tr", columns, tw.Search{})
	return fmt.Sprintf("%d rows", len(found)), err
}

func init() {
	tw.Register(tw.Plugin{Name: "goprobe", Permissions: []string{"origin:current", "read"}, Actions: []tw.Action{
		{Name: "nothing", Description: "Does nothing.", ReadOnly: true, Run: tw.Func(nothing)},
		{Name: "rows", Description: "Reads three cells of each table row.", ReadOnly: true, Run: tw.Func(rows)},
	}})
}

func main() {}
