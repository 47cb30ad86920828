//! `orthant ratio`.

use super::{Context, Status};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Status> {
    anyhow::bail!("`ratio` is not implemented")
}
