//! `orthant report`.

use super::{Context, Status};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Status> {
    anyhow::bail!("`report` is not implemented")
}
