// The conformance plugin. Its twins in the other languages do exactly the same.
package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	tw "tabwright"
)

type settings struct {
	Site     string `json:"site"`
	Greeting string `json:"greeting"`
}

type list = []any

// must turns a surprise into a trap, whose message the test shows.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func echo(params struct {
	Text  string  `json:"text" doc:"Any text."`
	Times int     `json:"times" default:"2"`
	Note  *string `json:"note"`
}) (list, error) {
	fmt.Print("echoing ", params.Text)
	return list{params.Text, params.Times, params.Note}, nil
}

func outcome(struct{}) (tw.Outcome, error) {
	return tw.Outcome{
		Content:        must(tw.Current()).Title,
		ContentOnce:    true,
		LongTermMemory: "remembered",
		Attachments:    []string{"report.txt"},
		Data:           map[string]int{"n": 1},
		Metadata:       map[string]any{"by": "plugin"},
	}, tw.WriteFile("report.txt", []byte("done"))
}

func fail(params struct {
	How string `json:"how" enum:"own,native,host,caught"`
}) (list, error) {
	switch params.How {
	case "own":
		return nil, tw.Fail("sold-out", "none left")
	case "native":
		return nil, errors.New("out of order")
	}
	_, err := tw.Send(tw.Request{URL: "http://localhost:1/"})
	var failure *tw.Failure
	if params.How == "caught" && errors.As(err, &failure) {
		return list{tw.CodeOf(err), failure.Needs}, nil
	}
	return nil, err
}

func facts(struct{}) (list, error) {
	tw.Progress("halfway", 0.5)
	before := tw.TimeLeft()
	time.Sleep(20 * time.Millisecond)
	return list{must(tw.Settings[settings]()).Greeting, 30*time.Second < tw.TimeLeft() && tw.TimeLeft() < before}, nil
}

func read(struct{}) (list, error) {
	box := must(tw.Find("input", tw.Search{Within: "#box", Limit: 1}))[0]
	var rows, choices list
	for _, row := range must(tw.Rows("li", []tw.Column{{Selector: "b"}, {Selector: "a", Attribute: "href"}}, tw.Search{})) {
		rows = append(rows, row.Values)
	}
	for _, choice := range must(tw.Choices("select")) {
		choices = append(choices, list{choice.Label, choice.Value, choice.Selected})
	}
	return list{
		must(tw.Current()).Title,
		must(tw.Content("text", tw.ContentOptions{Within: "h1"})),
		must(tw.Content("markdown", tw.ContentOptions{Within: "#prose", Links: true})),
		list{box.Tag, box.Role, box.Name, box.Value, box.Attributes["id"], slices.Contains(box.States, "visible"), box.Bounds.Width},
		rows,
		choices,
		must(tw.WaitFor(5*time.Second, "#absent", "h1")),
		string(must(tw.Capture("png", tw.CaptureOptions{Target: "h1"}))[1:4]),
		string(must(tw.Capture("pdf", tw.CaptureOptions{Landscape: true}))[1:4]),
	}, nil
}

func act(struct{}) (list, error) {
	must(tw.ClickWith("#twice", tw.ClickOptions{Count: 2, Modifiers: []string{"Shift"}}))
	must(tw.Hover("#hover"))
	must(tw.FillWith("#name", " Zoë", tw.FillOptions{Append: true}))
	must(tw.Press("End"))
	must(tw.Select("select", "Large"))
	must(tw.SetChecked("#agree", true))
	must(tw.Drag("#from", "#to"))
	check(tw.WriteFile("cv.txt", []byte("hire me")))
	must(tw.Upload("#file", "cv.txt"))
	dialog := must(tw.Click("#ask")).Dialog
	must(tw.AnswerDialog(true, "blue"))
	downloads := must(tw.Click("#save")).Downloads
	scrolled := must(tw.Scroll("#pane", 0, 50))
	must(tw.ScrollTo("#end"))
	return list{dialog, string(must(tw.ReadFile(downloads[0]))), scrolled.Moved, scrolled.Above}, nil
}

func travel(struct{}) (list, error) {
	opened := must(tw.Open("/start"))
	return list{
		list{opened.URL, opened.Navigated, opened.Status},
		must(tw.Back()).URL,
		must(tw.Forward()).URL,
		must(tw.Reload()).URL,
		must(tw.OpenTab("/")).URL,
		must(tw.CloseTab()).URL,
	}, nil
}

func request(struct{}) (list, error) {
	headers := map[string]string{"x-token": "<secret>token</secret>"}
	posted := must(tw.Fetch(tw.Request{Method: "PUT", URL: "/echo", Headers: headers, Body: []byte("dätä")}))
	moved := must(tw.Settings[settings]()).Site + "/moved"
	sent := must(tw.Send(tw.Request{URL: moved, Timeout: 20 * time.Second}))
	held := must(tw.Send(tw.Request{URL: moved, NoRedirects: true}))
	return list{posted.Status, posted.Headers["x-method"], string(posted.Body), sent.URL, held.Status}, nil
}

func evaluate(struct{}) (list, error) {
	value, err := tw.Evaluate[any]("async ({n}) => [n + 1, document.title]", map[string]int{"n": 41})
	return list{value}, err
}

func store(struct{}) (list, error) {
	calls, _, err := tw.Load[int]("calls")
	check(errors.Join(err, tw.Store("calls", calls+1), tw.Store("scrap", true)))
	keys := must(tw.StoredKeys())
	check(tw.Forget("scrap"))
	scrap, _, err := tw.Load[*bool]("scrap")
	return list{calls + 1, keys, scrap}, err
}

func keep(struct{}) (list, error) {
	isListed := func() bool { return slices.Contains(must(tw.FileNames()), "bytes.bin") }
	check(errors.Join(tw.WriteFile("bytes.bin", []byte{0, 255}), tw.AppendFile("bytes.bin", []byte{7})))
	content, listed := must(tw.ReadFile("bytes.bin")), isListed()
	check(tw.RemoveFile("bytes.bin"))
	return list{[3]byte(content), listed, isListed()}, nil
}

func bulk(struct{}) (list, error) {
	var rows []tw.Row
	for range 3 {
		rows = must(tw.Rows("li", []tw.Column{{Selector: "b"}, {}}, tw.Search{}))
	}
	return list{len(rows), rows[len(rows)-1].Values[0]}, nil
}

func init() {
	tw.Register(tw.Plugin{
		Name:        "conformance",
		Version:     "1.2.3",
		Description: "Goes through every interface.",
		Permissions: []string{
			"origin:{settings.site}", "http:{settings.site}", "secret:token",
			"read", "input", "navigate", "fetch", "fetch-write", "script", "storage", "files",
		},
		Settings: settings{},
		Actions: []tw.Action{
			{Name: "echo", Description: "Returns its parameters.", Run: tw.Func(echo), ReadOnly: true},
			{
				Name: "outcome", Description: "Fills every field.", Run: tw.Func(outcome),
				Domains: []string{"{settings.site}"}, StartURL: "{settings.site}/start", TerminatesSequence: true,
			},
			{Name: "fail", Description: "Fails.", Run: tw.Func(fail)},
			{Name: "facts", Description: "Uses context.", Run: tw.Func(facts), Timeout: time.Minute},
			{Name: "read", Description: "Uses page.", Run: tw.Func(read)},
			{Name: "act", Description: "Uses input.", Run: tw.Func(act)},
			{Name: "travel", Description: "Uses navigation.", Run: tw.Func(travel)},
			{Name: "request", Description: "Uses network.", Run: tw.Func(request)},
			{Name: "evaluate", Description: "Uses script.", Run: tw.Func(evaluate)},
			{Name: "store", Description: "Uses storage.", Run: tw.Func(store)},
			{Name: "keep", Description: "Uses files.", Run: tw.Func(keep)},
			{Name: "bulk", Description: "Takes in far more than its initial memory.", Run: tw.Func(bulk), ReadOnly: true},
		},
	})
}

func main() {}
