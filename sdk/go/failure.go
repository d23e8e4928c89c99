package tabwright

import (
	"encoding/json"
	"errors"
	"fmt"

	"tabwright/internal/abi"
	types "tabwright/internal/wit/tabwright_plugin_types"
)

// Failure is why a call to the host, or an action, did not happen. Any other error that an action
// returns gets the code "failed".
type Failure struct {
	Code    string // A stable name for programs, such as "not-found", "timeout" or "denied".
	Message string // The cause, and what to do next.
	Needs   string // For a denial, the permission that would lift it.
}

func (f *Failure) Error() string { return f.Message }

// Fail makes a Failure with one of the host's codes, or a code of your own.
func Fail(code, format string, args ...any) error {
	return &Failure{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf is the code of the Failure that err is or wraps, or "".
func CodeOf(err error) string {
	var failure *Failure
	if errors.As(err, &failure) {
		return failure.Code
	}
	return ""
}

// lift turns the result of a call to the host into Go's pair.
func lift[T any](result abi.Result[T, types.Failure]) (T, error) {
	abi.Unpin()
	if result.Tag() == abi.ResultOk {
		return result.Ok(), nil
	}
	failure := &Failure{Code: result.Err().Code, Message: result.Err().Message}
	_ = json.Unmarshal([]byte(result.Err().Extra.Some()), failure) // There may be no extra.
	return result.Ok(), failure
}

func check(result abi.Result[abi.Unit, types.Failure]) error {
	_, err := lift(result)
	return err
}

func lowerFailure(err error) types.Failure {
	failure := &Failure{Code: "failed"}
	errors.As(err, &failure)
	extra := options(object{"needs": pointer(optional(failure.Needs))})
	return types.Failure{Code: failure.Code, Message: valid(err.Error()), Extra: extra}
}
