package main

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	tw "tabwright"
)

type changesParams struct {
	Kind  string `json:"kind" enum:"issues,merge_requests" default:"issues"`
	Scope string `json:"scope" enum:"assigned_to_me,created_by_me" default:"assigned_to_me"`
	Days  uint   `json:"days,omitempty" doc:"Look back this far, and not to the last call. The first call looks back 7."`
	Limit int    `json:"limit" default:"50"`
}

type item struct {
	ID         int       `json:"id"`
	Title      string    `json:"title"`
	State      string    `json:"state"`
	UpdatedAt  time.Time `json:"updated_at"`
	WebURL     string    `json:"web_url"`
	References struct {
		Full string `json:"full"`
	} `json:"references"`
}

// cursor is where the last call ended. GitLab's updated_after includes the time itself, so it also
// names the items of that instant that were already reported.
type cursor struct {
	Time time.Time `json:"time"`
	Seen []int     `json:"seen"`
}

func (c cursor) isNew(it item) bool {
	return it.UpdatedAt.After(c.Time) || !slices.Contains(c.Seen, it.ID)
}

func (c *cursor) pass(it item) {
	if it.UpdatedAt.After(c.Time) {
		*c = cursor{Time: it.UpdatedAt}
	}
	c.Seen = append(c.Seen, it.ID)
}

func changes(params changesParams) (tw.Outcome, error) {
	gitlab, err := connect()
	if err != nil {
		return tw.Outcome{}, err
	}
	var user struct{ ID int }
	if _, err := gitlab.get("user", nil, &user); err != nil {
		return tw.Outcome{}, err
	}
	key := fmt.Sprintf("cursor/%s/%d/%s/%s", gitlab, user.ID, params.Kind, params.Scope)
	at, found, err := tw.Load[cursor](key)
	if err != nil {
		return tw.Outcome{}, err
	}
	if !found && params.Days == 0 {
		params.Days = 7
	}
	leavesGap := false
	if params.Days > 0 {
		start := time.Now().UTC().Truncate(time.Second).AddDate(0, 0, -int(min(params.Days, 36500)))
		leavesGap = found && at.Time.Before(start)
		at = cursor{Time: start}
	}

	since := at.Time.UTC().Format(time.RFC3339Nano)
	query := url.Values{"scope": {params.Scope}, "order_by": {"updated_at"}, "sort": {"asc"}, "updated_after": {since}}
	items, more, err := list(gitlab, params.Kind, query, params.Limit, at.isNew)
	if err != nil {
		return tw.Outcome{}, err
	}
	lines := []string{fmt.Sprintf("%d changed since %s.", len(items), since)}
	for _, it := range items {
		at.pass(it)
		lines = append(lines, fmt.Sprintf("- %s (%s): %s %s", it.References.Full, it.State, it.Title, it.WebURL))
	}
	if more {
		lines = append(lines, "There are more: call this again, without days.")
	}
	// Moving the cursor over changes that were never reported would lose them.
	if !leavesGap {
		err = tw.Store(key, at)
	}
	return tw.Outcome{Content: strings.Join(lines, "\n"), Data: map[string]any{"items": items, "more": more}}, err
}
