# `make -C sdk lint` lints and type-checks the SDKs, their templates and every plugin in the repository.

include ../scripts/guests.mk

PYTHON ?= $(ROOT)/.venv/bin/python
CONFORMANCE := ../tests/plugins/conformance

export PATH := $(ROOT)/sdk/node_modules/.bin:$(PATH)
# A build leaves machine code in the home's cache. The tests use the same one.
export TABWRIGHT_HOME := $(ROOT)/target/plugin-home

.PHONY: lint rust python js go c
lint: rust python js go c

rust:
	rustfmt --check --edition 2024 templates/rust/src/lib.rs
	for crate in rust ../plugins $(CONFORMANCE)/rust; do \
	  (cd $$crate && cargo fmt --all --check && \
	   cargo clippy --quiet --locked --workspace --release --target wasm32-wasip2 -- --deny warnings) || exit 1; \
	done

# The other languages' SDKs are checked against the bindings that a build generates.
python:
	$(TABWRIGHT) plugin build $(CONFORMANCE)/python
	cd .. && $(PYTHON) -m ruff check sdk plugins && $(PYTHON) -m ruff format --check sdk plugins
	for plugin in templates/python ../plugins/login $(CONFORMANCE)/python; do \
	  MYPYPATH=python:$$plugin:$(CONFORMANCE)/python/.tabwright $(PYTHON) -m mypy --strict --config-file= \
	    --follow-imports=silent --cache-dir $(ROOT)/target/mypy python $$plugin/*.py || exit 1; \
	done

js:
	cd .. && biome ci --error-on-warnings sdk plugins tests/plugins
	tsc --project .
	tsc --ignoreConfig --noEmit --checkJs --strict --module preserve --types node js/build.js

go:
	! gofmt -l go templates/go ../plugins/gitlab/*.go $(CONFORMANCE)/go/*.go | grep .
	for plugin in ../plugins/gitlab $(CONFORMANCE)/go; do \
	  $(TABWRIGHT) plugin build $$plugin && \
	  GOOS=wasip1 GOARCH=wasm go vet -C $$plugin . tabwright tabwright/internal/abi || exit 1; \
	done

c:
	$(TABWRIGHT) plugin build $(CONFORMANCE)/c
	$(CC) -fsyntax-only -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -Werror \
	  -Ic -I$(CONFORMANCE)/c/.tabwright c/*.c templates/c/*.c $(CONFORMANCE)/c/*.c
