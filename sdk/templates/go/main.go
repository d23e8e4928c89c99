package main

import tw "tabwright"

func title(struct{}) (string, error) {
	here, err := tw.Current()
	return here.Title, err
}

func init() {
	action := tw.Action{Name: "title", Description: "Returns the title of the current page.", ReadOnly: true, Run: tw.Func(title)}
	tw.Register(tw.Plugin{Name: "hello", Permissions: []string{"origin:current", "read"}, Actions: []tw.Action{action}})
}

func main() {}
