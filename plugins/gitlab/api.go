package main

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	tw "tabwright"
)

// api is the address of a GitLab, whose API takes the browser's session cookie for reads.
type api string

func connect() (api, error) {
	chosen, err := tw.Settings[settings]()
	address := strings.TrimRight(strings.TrimSpace(chosen.URL), "/")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	return api(address), err
}

// get reads one reply, and returns whether another page follows it.
func (a api) get(path string, query url.Values, into any) (more bool, err error) {
	address := string(a) + "/api/v4/" + path + "?" + query.Encode()
	response, err := tw.Fetch(tw.Request{URL: address, NoRedirects: true})
	switch {
	case err != nil:
		return false, err
	// A proxy in front of GitLab redirects to its own sign-in page.
	case response.Status == 401 || response.Status/100 == 3:
		return false, tw.Fail("signed-out", "the browser is not signed in to %s; sign in, then call this again", a)
	case response.Status != 200:
		return false, tw.Fail("network", "%s answered with status %d: %.200s", address, response.Status, response.Body)
	case json.Unmarshal(response.Body, into) != nil:
		return false, tw.Fail("network", "%s did not answer like a GitLab; check the setting url", address)
	}
	return response.Headers["x-next-page"] != "", nil
}

// list returns the first items that keep accepts, and whether there are more than limit.
func list[T any](a api, path string, query url.Values, limit int, keep func(T) bool) ([]T, bool, error) {
	if limit < 1 || limit > 1000 {
		return nil, false, tw.Fail("invalid", "limit must be from 1 to 1000")
	}
	kept := []T{}
	query.Set("per_page", "100")
	for page := 1; ; page++ {
		var items []T
		query.Set("page", strconv.Itoa(page))
		more, err := a.get(path, query, &items)
		for _, item := range items {
			if keep(item) {
				kept = append(kept, item)
			}
		}
		if err != nil || !more || len(kept) > limit {
			return kept[:min(len(kept), limit)], len(kept) > limit, err
		}
	}
}
