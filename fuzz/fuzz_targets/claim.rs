//! Any text is read as a claim or refused. A claim prints as text that reads as the same claim, and
//! the checker accepts whatever the prover makes of it.

#![no_main]

use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use orthant_expr::Claim;
use orthant_numeric::budget::Budget;

/// Enough for an easy proof, and few enough for many claims a second.
const STEPS: u64 = 200_000;
/// A search that goes on for long after this shows up as a timeout.
const PATIENCE: Duration = Duration::from_millis(200);

fuzz_target!(|text: &str| {
    let Ok(claim) = Claim::parse(text) else { return };
    let printed = claim.to_string();
    assert_eq!(Claim::parse(&printed).as_ref(), Ok(&claim), "{printed}");
    let budget = Budget::unlimited().with_steps(STEPS).with_timeout(PATIENCE);
    let outcome = orthant_claims::prove(&claim, &budget);
    for certificate in outcome.certificates() {
        orthant_checker::verify(certificate).expect("the prover's certificate is valid");
    }
});
