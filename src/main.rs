//! The `whilter` program.

fn main() -> std::process::ExitCode {
    whilter::cli::run()
}
