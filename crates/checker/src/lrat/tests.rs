use super::*;

fn run(proof: &str) -> Result<(), Invalid> {
    let clauses = [vec![1, 2], vec![1, -2], vec![-1, 2], vec![-1, -2]];
    check(&clauses, proof.as_bytes())
}

#[test]
fn accepts_propagation_deletion_and_definitions() {
    assert_eq!(run("5 1 0 1 2 0\r\n\n5 d 1 2 0\n6 0 5 3 4 0\n"), Ok(()));
    let defines = "5 9000000000 1 0 0\n6 -9000000000 -1 0 -5 0\n7 1 0 1 2 0\n8 0 7 3 4 0";
    assert_eq!(run(defines), Ok(()));
    assert_eq!(run("5 1 0 -3 1 -4 2 0\n6 0 5 3 4 0"), Ok(()));
    assert_eq!(check(&[vec![1], vec![]], &b""[..]), Ok(()));
}

#[test]
fn rejects_near_misses() {
    for (proof, fault) in [
        ("", Fault::Unfinished),
        ("5 1 0 1 2 0", Fault::Unfinished),
        ("5 0 0", Fault::NoConflict),
        ("5 0 1 0", Fault::NotAUnit(1)),
        ("5 1 0 1 2 0\n6 0 5 3 0", Fault::NoConflict),
        ("5 1 0 1 7 0", Fault::NoSuchClause(7)),
        ("4 d 2 0\n5 1 0 1 2 0", Fault::NoSuchClause(2)),
        ("4 1 0 1 2 0", Fault::NumberInUse(4)),
        ("5 1 0 -3 1 0", Fault::Resolvent(4)),
        ("5 3 0 0\n6 -3 0 0", Fault::Resolvent(5)),
        // A number that is used again must be found under its new literals.
        ("5 3 0 0\n5 d 5 0\n5 4 0 0\n6 -4 0 0", Fault::Resolvent(5)),
        ("5 1 0 1 2", Fault::Malformed),
        ("5 1 0 1 2 0 3", Fault::Malformed),
        ("5 d 1 0 2 0", Fault::Malformed),
        ("5 x 0 1 2 0", Fault::Malformed),
    ] {
        assert_eq!(run(proof).unwrap_err().reason(), &fault.into(), "{proof:?}");
    }
}

#[test]
fn a_rejection_names_its_line() {
    let invalid = run("5 1 0 1 2 0\n6 0 5 3 0").unwrap_err();
    assert_eq!(invalid.to_string(), "proof line 2: the hints reach no conflict");
}
