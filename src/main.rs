fn main() {
    orthant::cli::main()
}
