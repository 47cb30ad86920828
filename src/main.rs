fn main() {
    orthant::cli::main(std::env::args_os())
}
