module plugins/conformance

go 1.24

require tabwright v0.0.0

replace tabwright => ./.tabwright
