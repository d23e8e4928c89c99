//! The `tabwright` command.

fn main() -> std::process::ExitCode {
    tabwright::cli::main()
}
