// Package tabwright lets you write a Tabwright plugin in Go.
//
// Calls to the host return when they are done, and their errors are a *Failure. Printing writes to
// the plugin's log. A target names an element: a ref (e12), text=Sign in, label=Email,
// role=button[name="Save"] or a CSS selector.
package tabwright

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"tabwright/internal/abi"
	exports "tabwright/internal/wit/export_tabwright_plugin_actions"
	actions "tabwright/internal/wit/tabwright_plugin_actions"
	_ "tabwright/internal/wit/wit_exports" // Links the component's exports in.
)

// Plugin is a plugin's manifest and actions.
type Plugin struct {
	Name        string // Lower-case letters and digits.
	Version     string
	Description string
	Permissions []string // What it asks the operator for, such as "read" and "origin:current".
	Settings    any      // A value of the struct that the function Settings reads.
	Actions     []Action
}

// Action is one thing that a plugin can do.
type Action struct {
	Name               string // Lower-case letters, digits and "_".
	Description        string // Written for a model that has to choose an action.
	Run                Handler
	ReadOnly           bool          // It leaves the page as it is.
	TerminatesSequence bool          // Later steps of the same list are skipped.
	Domains            []string      // It is offered on these origins only.
	StartURL           string        // Opened first when the page is outside Domains.
	Timeout            time.Duration // The time that it asks for.
}

// Outcome is the result of an action, in full.
type Outcome struct {
	Content        string         // Text for the model.
	ContentOnce    bool           // The model sees Content for one step only, which suits long text.
	LongTermMemory string         // What the model's history keeps in place of Content.
	Attachments    []string       // Files to hand to the caller, by their names.
	Data           any            // The result for programs.
	Metadata       map[string]any // Facts about the run, which the model is not shown.
}

// Handler is the body of an action. Func makes one.
type Handler struct {
	params reflect.Type
	call   func(params string) (any, error)
}

// Func makes a Handler of a function that returns a string, an Outcome or any JSON value.
//
// The struct P gives the schema. Besides `json`, a field takes the tags `doc:"What it is."`,
// `default:"10"` and `enum:"a,b"`. It is required unless it is a pointer, omitempty or has a default.
func Func[P, R any](run func(P) (R, error)) Handler {
	return Handler{reflect.TypeFor[P](), func(text string) (any, error) {
		params, err := decode[P](text)
		if err != nil {
			return nil, err
		}
		return run(params)
	}}
}

func init() {
	exports.Describe = func() actions.Manifest { panic("call tabwright.Register from init, since main never runs") }
}

// Register declares the plugin. Call it from init, since main never runs.
func Register(plugin Plugin) {
	exports.Describe = plugin.manifest
	exports.Run = func(name, params string) abi.Result[actions.Outcome, actions.Failure] {
		outcome, err := plugin.run(name, params)
		if err != nil {
			return abi.Err[actions.Outcome](lowerFailure(err))
		}
		return abi.Ok[actions.Outcome, actions.Failure](outcome)
	}
}

func (p Plugin) manifest() actions.Manifest {
	manifest := actions.Manifest{
		Name: p.Name, Version: cmp.Or(p.Version, "0.1.0"), Description: p.Description, Permissions: p.Permissions,
	}
	if p.Settings != nil {
		manifest.Extra = options(object{"settings_schema": schemaOf(reflect.TypeOf(p.Settings), nil)})
	}
	for _, action := range p.Actions {
		if action.Run.call == nil {
			panic("give the action " + action.Name + " a Run, made by tabwright.Func")
		}
		manifest.Actions = append(manifest.Actions, actions.ActionSpec{
			Name:        action.Name,
			Description: action.Description,
			Schema:      options(schemaOf(action.Run.params, nil)).Some(),
			Domains:     action.Domains,
			Extra: options(object{
				"read_only":           action.ReadOnly,
				"terminates_sequence": action.TerminatesSequence,
				"start_url":           pointer(optional(action.StartURL)),
				"timeout_ms":          pointer(milliseconds(action.Timeout)),
			}),
		})
	}
	return manifest
}

func (p Plugin) run(name, params string) (actions.Outcome, error) {
	index := slices.IndexFunc(p.Actions, func(action Action) bool { return action.Name == name })
	if index < 0 {
		return actions.Outcome{}, Fail("unknown-action", "no action is named %s", name)
	}
	result, err := p.Actions[index].Run.call(params)
	if err != nil {
		return actions.Outcome{}, err
	}
	switch result := result.(type) {
	case Outcome:
		return result.lower()
	case *Outcome:
		return cmp.Or(result, &Outcome{}).lower()
	case string:
		return Outcome{Content: result}.lower()
	default:
		text, err := marshal(result)
		if err != nil {
			return actions.Outcome{}, err
		}
		return Outcome{Content: text, Data: json.RawMessage(text)}.lower()
	}
}

func (o Outcome) lower() (actions.Outcome, error) {
	extra, err := marshal(object{"data": o.Data, "metadata": o.Metadata})
	return actions.Outcome{
		Content:        optional(valid(o.Content)),
		ContentOnce:    o.ContentOnce,
		LongTermMemory: optional(valid(o.LongTermMemory)),
		Attachments:    o.Attachments,
		Extra:          abi.Some(extra),
	}, err
}
