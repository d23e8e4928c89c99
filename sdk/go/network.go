package tabwright

import (
	"cmp"
	"time"

	"tabwright/internal/abi"
	network "tabwright/internal/wit/tabwright_plugin_network"
)

// Request is an HTTP request.
type Request struct {
	Method      string // GET by default.
	URL         string
	Headers     map[string]string // "<secret>NAME</secret>" in a value sends that secret.
	Body        []byte
	Timeout     time.Duration // Give up sooner than the call's own deadline.
	NoRedirects bool          // Return a redirect in place of following it.
}

// Response is a server's answer, whatever its status.
type Response struct {
	URL     string // The address that answered, after redirects.
	Status  int
	Headers map[string]string // With names in lower case, and without "set-cookie".
	Body    []byte
}

// Fetch sends a request as the logged-in user; the URL may be relative to the current page.
// Needs "fetch" for GET and HEAD, and "fetch-write" for any other method.
func Fetch(request Request) (Response, error) { return respond(lift(network.Fetch(request.lower()))) }

// Send sends a request with no cookies. Needs an "http:PATTERN" that matches the URL.
func Send(request Request) (Response, error) { return respond(lift(network.Send(request.lower()))) }

func (r Request) lower() (network.Request, abi.Option[string]) {
	request := network.Request{Method: cmp.Or(r.Method, "GET"), Url: r.URL, Body: r.Body}
	for name, value := range r.Headers {
		request.Headers = append(request.Headers, abi.Tuple2[string, string]{F0: name, F1: value})
	}
	return request, options(object{"timeout_ms": pointer(milliseconds(r.Timeout)), "follow_redirects": !r.NoRedirects})
}

func respond(raw network.Response, err error) (Response, error) {
	return Response{raw.Url, int(raw.Status), pairs(raw.Headers), raw.Body}, err
}
