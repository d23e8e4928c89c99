"""Times Tabwright beside its peers. Run `python -m tests.bench --help`."""
