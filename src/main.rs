fn main() -> std::process::ExitCode {
    orthant::cli::main()
}
