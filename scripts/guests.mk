# What the Makefiles that build plugins share. Each is one folder below the root.

ROOT := $(abspath ..)
# The checkout's own binary, or else an installed one.
TABWRIGHT ?= $(or $(TABWRIGHT_BIN),$(wildcard $(ROOT)/target/debug/tabwright),tabwright)

export CARGO_TARGET_DIR := $(ROOT)/target/guests
export PATH := $(ROOT)/target/go/bin:$(PATH)
