package main

import (
	"fmt"
	"net/url"
	"strings"

	tw "tabwright"
)

type todosParams struct {
	Limit int `json:"limit" default:"50"`
}

type todo struct {
	ID        int    `json:"id"`
	Action    string `json:"action_name"`
	Body      string `json:"body"`
	TargetURL string `json:"target_url"`
	Author    struct {
		Username string `json:"username"`
	} `json:"author"`
}

func todos(params todosParams) (tw.Outcome, error) {
	gitlab, err := connect()
	if err != nil {
		return tw.Outcome{}, err
	}
	items, more, err := list(gitlab, "todos", url.Values{"state": {"pending"}}, params.Limit, func(todo) bool { return true })
	lines := []string{fmt.Sprintf("%d pending.", len(items))}
	for _, it := range items {
		body := strings.Join(strings.Fields(it.Body), " ")
		lines = append(lines, fmt.Sprintf("- %s by @%s: %.200s %s", it.Action, it.Author.Username, body, it.TargetURL))
	}
	if more {
		lines = append(lines, "There are more: raise limit.")
	}
	return tw.Outcome{Content: strings.Join(lines, "\n"), Data: map[string]any{"items": items, "more": more}}, err
}
