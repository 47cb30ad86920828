//! `orthant completions`.

use clap::CommandFactory;

use super::{Cli, Context, Status, console};

/// Print a script that completes orthant's commands and options in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  orthant completions bash > ~/.local/share/bash-completion/completions/orthant"
)]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _: &Context) -> anyhow::Result<Status> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "orthant", &mut script);
    console::print(&String::from_utf8(script)?)?;
    Ok(Status::Holds)
}
