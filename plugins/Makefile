# Builds the bundled plugins: `make -C plugins` all of them, `make -C plugins tables` one.
# Each lands at NAME/NAME.wasm.

include ../scripts/guests.mk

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
