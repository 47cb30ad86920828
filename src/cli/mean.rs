//! `orthant mean`.

use super::{Context, Status};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Status> {
    anyhow::bail!("`mean` is not implemented")
}
