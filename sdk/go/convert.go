package tabwright

import (
	"encoding/json"
	"math"
	"strings"
	"time"

	"tabwright/internal/abi"
)

type object = map[string]any

// marshal leaves <, > and & as they are, since models read this JSON and it never goes into HTML.
func marshal(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// options takes only values that the SDK built, so an error is a mistake in a struct tag or here.
func options(value any) abi.Option[string] {
	text, err := marshal(value)
	if err != nil {
		panic(err)
	}
	return abi.Some(text)
}

// optional reads Go's zero value as "not given".
func optional[T comparable](value T) abi.Option[T] {
	var zero T
	if value == zero {
		return abi.None[T]()
	}
	return abi.Some(value)
}

func pointer[T any](option abi.Option[T]) *T {
	if option.Tag() == abi.OptionNone {
		return nil
	}
	value := option.Some()
	return &value
}

func milliseconds(duration time.Duration) abi.Option[uint32] {
	if duration == 0 {
		return abi.None[uint32]()
	}
	return abi.Some(uint32(min(max(duration.Milliseconds(), 0), math.MaxUint32)))
}

// valid mends text that was cut inside a character, on which the host would trap.
func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func mapped[A, B any](items []A, convert func(A) B) []B {
	converted := make([]B, len(items))
	for index, item := range items {
		converted[index] = convert(item)
	}
	return converted
}

// pairs joins the values of a repeated name with commas, as HTTP does.
func pairs(list []abi.Tuple2[string, string]) map[string]string {
	joined := make(map[string]string, len(list))
	for _, pair := range list {
		if earlier, ok := joined[pair.F0]; ok {
			pair.F1 = earlier + ", " + pair.F1
		}
		joined[pair.F0] = pair.F1
	}
	return joined
}
