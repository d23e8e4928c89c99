# Builds the bundled plugins: `make -C plugins` all of them, `make -C plugins tables` one.
# Each lands at NAME/NAME.wasm.

export CARGO_TARGET_DIR := $(abspath ../target/guests)

RUST := tables

.PHONY: all $(RUST)
all: $(RUST)

$(RUST):
	cargo build --quiet --locked --release --target wasm32-wasip2 --package $@
	cp $(CARGO_TARGET_DIR)/wasm32-wasip2/release/$@.wasm $@/$@.wasm
