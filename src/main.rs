//! The `bonduc` program.

fn main() -> std::process::ExitCode {
    bonduc::cli::main()
}
