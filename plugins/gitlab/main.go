// The gitlab plugin reads a GitLab's REST API as the user who is signed in to it in the browser.
package main

import tw "tabwright"

type settings struct {
	URL string `json:"url" doc:"The address of your GitLab, such as https://gitlab.com."`
}

func init() {
	const site = "{settings.url}"
	tw.Register(tw.Plugin{
		Name:        "gitlab",
		Description: "Follows your issues, merge requests and to-do items on a GitLab.",
		Permissions: []string{"origin:" + site, "fetch", "storage"},
		Settings:    settings{},
		Actions: []tw.Action{{
			Name:        "changes",
			Description: "Lists your GitLab issues or merge requests that changed since the last call, oldest first.",
			Run:         tw.Func(changes),
			ReadOnly:    true,
			Domains:     []string{site},
			StartURL:    site,
		}, {
			Name:        "todos",
			Description: "Lists your pending GitLab to-do items: assignments, mentions and review requests.",
			Run:         tw.Func(todos),
			ReadOnly:    true,
			Domains:     []string{site},
			StartURL:    site,
		}},
	})
}

func main() {}
