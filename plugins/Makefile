# Builds the bundled plugins: `make -C plugins` all of them, `make -C plugins tables` one.
# Each lands at NAME/NAME.wasm.

ROOT := $(abspath ..)
TABWRIGHT ?= $(or $(TABWRIGHT_BIN),$(ROOT)/target/debug/tabwright)

export CARGO_TARGET_DIR := $(ROOT)/target/guests
export PATH := $(ROOT)/target/go/bin:$(PATH)

RUST := article tables
OTHERS := collect consent gitlab login

.PHONY: all $(RUST) $(OTHERS)
all: $(RUST) $(OTHERS)

# Cargo alone makes these, so they can be built before the host.
$(RUST):
	cargo build --quiet --locked --release --target wasm32-wasip2 --package $@
	cp $(CARGO_TARGET_DIR)/wasm32-wasip2/release/$@.wasm $@/$@.wasm

$(OTHERS):
	$(TABWRIGHT) plugin build $@
