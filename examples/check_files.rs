//! Audits DIMACS files through the library, with ten seconds for each.
//!
//! `cargo run --release --example check_files -- fixtures/tiny.cnf`

use std::time::Duration;

use orthant::audit::check::{Options, check};
use orthant::budget::Budget;
use orthant::cnf::{Formula, dimacs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(1) {
        let cnf = dimacs::read_file(&path)?;
        let budget = Budget::unlimited().with_timeout(Duration::from_secs(10));
        let found = check(&cnf, &Formula::from(&cnf), &Options::default(), &budget)?;
        println!("{path}: the solver says {}", found.solver_verdict());
        if let Some(z) = &found.partition {
            println!("  Z says {}, with log Z in {}", z.verdict, z.log_z);
        }
        for claim in &found.claims {
            println!("  {} {}", claim.id, claim.verdict);
        }
    }
    Ok(())
}
