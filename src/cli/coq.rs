//! `--coq DIR`.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Context, certificates, console};
use orthant_claims::Outcome;
use orthant_coq::{self as coq, NoScript};
use orthant_expr::Claim;

/// Writes a script for each named claim that has one, and says which have none. Returns their paths.
pub fn write(
    directory: &Path,
    claims: &[(&str, &Claim, &Outcome)],
    context: &Context,
) -> io::Result<Vec<PathBuf>> {
    let script = |&(_, claim, outcome): &_| coq::script(claim, outcome, &context.budget());
    let scripts: Vec<_> = claims.par_iter().map(script).collect();
    let mut written = Vec::new();
    let mut missing = Vec::<(NoScript, Vec<&str>)>::new();
    for (&(name, ..), script) in claims.iter().zip(scripts) {
        match script {
            Ok(script) => {
                let path = certificates::write_text(directory, &module(name), "v", &script)?;
                console::note(format_args!("wrote {}", path.display()));
                written.push(path);
            }
            Err(reason) => match missing.iter_mut().find(|(own, _)| *own == reason) {
                Some((_, names)) => names.push(name),
                None => missing.push((reason, vec![name])),
            },
        }
    }
    for (reason, names) in missing {
        console::note(format_args!("no Coq script, as {reason}: {}", names.join(", ")));
    }
    Ok(written)
}

/// Coq takes a file's name as an identifier.
fn module(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("claim_{name}") }
}
