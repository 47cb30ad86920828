//! Has Coq check the proofs in `proofs/coq`, which are built into the program.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use orthant_coq::CoqError;
use orthant_io::cleanup::ScratchFolder;
use orthant_numeric::budget::Budget;

/// The name and the text of each file of the library.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/coq_sources.rs"));
const ALLOWED_AXIOMS: &str = include_str!("../../../proofs/coq/axioms.txt");
const LIBRARY: [&str; 3] = ["-Q", ".", "Orthant"];

/// Theorems that Coq has accepted in this process, and that rest on its libraries' axioms alone.
#[derive(Debug)]
pub struct Theorems(BTreeSet<String>);

impl Theorems {
    /// Compiles `Statements.v` and its proofs in a new folder, and checks what the theorems `names` assume.
    ///
    /// Each file gets its own `budget()`.
    pub fn check(names: &[&str], budget: impl Fn() -> Budget) -> Result<Self, CoqError> {
        let scratch = ScratchFolder::new()?;
        let folder = scratch.path();
        for (name, text) in SOURCES {
            fs::write(folder.join(name), text)?;
        }
        // This lists the file and all that it imports, each after its own imports.
        let files = run("coqdep", &["-sort", "Statements.v"], folder, &budget())?;
        for file in files.split_whitespace() {
            run("coqc", &[file], folder, &budget())?;
        }

        fs::write(folder.join("Query.v"), query(names))?;
        let assumptions = run("coqc", &["Query.v"], folder, &budget())?;
        if let Some(name) = forbidden_assumption(&assumptions) {
            return Err(CoqError::Assumption(name.into()));
        }
        Ok(Self(names.iter().map(ToString::to_string).collect()))
    }

    /// Whether the theorem of this name is among them.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}

/// Whether `Statements.v` has a theorem of this name.
pub(super) fn is_stated(name: &str) -> bool {
    let heading = format!("\nTheorem {name} ");
    SOURCES.iter().any(|(file, text)| *file == "Statements.v" && text.contains(&heading))
}

/// A tuple has the assumptions of all its parts, and Coq walks their shared lemmas only once.
/// Nothing is imported, so each assumption is printed with its module's name.
fn query(names: &[&str]) -> String {
    let parts: String = names.iter().map(|name| format!(", @Orthant.Statements.{name}")).collect();
    format!("Require Orthant.Statements.\nDefinition all := (tt{parts}).\nPrint Assumptions all.\n")
}

/// Reads the output of `Print Assumptions`, where each name starts a line.
fn forbidden_assumption(printed: &str) -> Option<&str> {
    if printed.trim() == "Closed under the global context" {
        return None;
    }
    let Some(axioms) = printed.strip_prefix("Axioms:") else {
        return Some("something that Coq did not list");
    };
    let is_allowed = |name: &str| ALLOWED_AXIOMS.lines().any(|allowed| allowed == name);
    let mut names = axioms.lines().filter_map(|line| line.split(' ').next());
    names.find(|name| !name.is_empty() && !is_allowed(name))
}

/// Runs one of Coq's programs on the library in `folder`, and returns what it prints.
fn run(
    program: &'static str,
    arguments: &[&str],
    folder: &Path,
    budget: &Budget,
) -> Result<String, CoqError> {
    orthant_coq::run(program, &[&LIBRARY[..], arguments].concat(), folder, budget)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// What Coq would return if it accepted these.
    pub fn accepted(names: &[&str]) -> Theorems {
        Theorems(names.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn only_the_libraries_axioms_are_allowed() {
        let allowed = "Axioms:\nClassical_Prop.classic\n  : forall P : Prop, P \\/ ~ P\n\
                       ClassicalDedekindReals.sig_not_dec : forall P : Prop, {~ ~ P} + {~ P}\n";
        assert_eq!(forbidden_assumption(allowed), None);
        assert_eq!(forbidden_assumption("Closed under the global context\n"), None);
        for (line, name) in [
            ("Gram.gram_bound : False", "Gram.gram_bound"),
            ("Classical_Prop.classical : False", "Classical_Prop.classical"),
            ("Roots.loop is assumed to be guarded.", "Roots.loop"),
        ] {
            assert_eq!(forbidden_assumption(&format!("{allowed}{line}\n")), Some(name));
        }
        assert!(forbidden_assumption("").is_some());
    }
}
