//! `orthant fit`.

use super::{Context, Status};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Status> {
    anyhow::bail!("`fit` is not implemented")
}
