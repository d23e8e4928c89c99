"""End-to-end tests: black-box, over the real binary and a real browser."""
