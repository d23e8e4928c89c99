# `make demo` and `make test` install what they lack. The other targets are listed in docs/architecture.md.

PYTHON := .venv/bin/python
NODE_BIN := sdk/node_modules/.bin
# Rust guests that are no part of the SDK's own checks.
GUESTS := demo/rogue tests/mcp/desk tests/sandbox/probe

.PHONY: demo test lint soak races bench check-install local-model setup host

demo:
	scripts/setup demo
	cargo build --locked
	$(MAKE) -C demo

test: host
	cargo test --locked --workspace
	$(PYTHON) -m pytest --quiet

lint: host
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	for guest in $(GUESTS); do \
	  (cd $$guest && cargo fmt --check && CARGO_TARGET_DIR=$(CURDIR)/target/guests \
	   cargo clippy --quiet --locked --release --target wasm32-wasip2 -- --deny warnings) || exit 1; \
	done
	$(NODE_BIN)/biome ci --error-on-warnings host tests
	$(NODE_BIN)/tsc --project host/browser/page
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(MAKE) -C sdk lint

soak: host
	cargo test --locked --workspace --test library -- --ignored
	$(PYTHON) -m pytest --quiet -m soak

races: host
	PATH="$(CURDIR)/.venv/bin:$$PATH" TABWRIGHT_BROWSER="$(CURDIR)/tests/faults/unsteady_browser.py" \
	  $(PYTHON) -m pytest --quiet tests/pages tests/miniwob tests/sandbox

bench: setup
	cargo build --locked --release
	TABWRIGHT_BIN=target/release/tabwright $(PYTHON) -m tests.bench $(ARGS)

check-install: setup
	scripts/check-install

local-model: host
	tests/agent/local_model/run

setup:
	scripts/setup test

# With its tests, so that `cargo test` finds the dependencies built with the same features.
host: setup
	cargo build --locked --workspace --bins --tests
