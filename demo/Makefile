# Builds the demo's two plugins and runs it. `make demo` at the root builds the host first.

include ../scripts/guests.mk

.PHONY: run
run:
	$(MAKE) -C ../plugins tables
	cd rogue && cargo build --quiet --locked --release --target wasm32-wasip2
	python3 -B demo.py "$(TABWRIGHT)" ../plugins/tables/tables.wasm "$(CARGO_TARGET_DIR)/wasm32-wasip2/release/rogue.wasm"
