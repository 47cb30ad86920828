use super::*;
use orthant_checker::lrat;
use orthant_cnf::{Lit, generate};

/// Small formulas with units, repeated literals, tautologies and duplicate clauses.
fn untidy(seed: u64) -> Cnf {
    let mut cnf = Cnf::new(8);
    let clauses = generate::mixed(8, 5 + seed as usize % 50, 2 + seed as usize % 3, seed);
    for (i, clause) in clauses.clauses().enumerate() {
        let extra: &[Lit] = match (i as u64 + seed) % 11 {
            0 => &clause[..1],
            1 => &[!clause[0]],
            _ => &[],
        };
        (0..1 + usize::from(i % 7 == 3)).for_each(|_| cnf.push(&[clause, extra].concat()));
    }
    if seed.is_multiple_of(37) {
        cnf.push(&[]);
    }
    cnf
}

fn refutation(cnf: &Cnf) -> Option<Proof> {
    match solve(cnf, &Solver::Varisat, true, &Budget::unlimited()).unwrap() {
        Answer::Sat(_) => None,
        Answer::Unsat(proof) => Some(proof.unwrap()),
        other => panic!("{other:?} for\n{cnf}"),
    }
}

fn accepts(cnf: &Cnf, proof: &[u8]) -> bool {
    let proof = proof_file::to_lrat(cnf, proof, &Budget::unlimited());
    proof.is_ok_and(|proof| lrat::check(&cnf.to_dimacs(), proof.lrat().as_bytes()).is_ok())
}

fn binary(text: &str, is_lrat: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in text.lines() {
        let deletes = line.contains('d');
        bytes.push(if deletes { b'd' } else { b'a' });
        let numbers = line.split(' ').filter_map(|word| word.parse::<i64>().ok());
        for number in numbers.skip(usize::from(deletes && is_lrat)) {
            let mut code = 2 * number.unsigned_abs() + u64::from(number < 0);
            while code > 127 {
                bytes.push(code as u8 | 128);
                code >>= 7;
            }
            bytes.push(code as u8);
        }
    }
    bytes
}

#[test]
fn verdicts_match_enumeration_and_proofs_check_in_every_format() {
    for seed in 0..600 {
        let cnf = untidy(seed);
        let has_model = (0..256).any(|bits| cnf.is_satisfied_by(&Assignment::from_bits(8, bits)));
        let proof = refutation(&cnf);
        assert_eq!(proof.is_none(), has_model, "{cnf}");
        proof.inspect(|proof| checks_in_every_format(&cnf, proof));
    }
    for cnf in [generate::pigeonhole(6), generate::random(80, 450, 3, 1)] {
        checks_in_every_format(&cnf, &refutation(&cnf).unwrap());
    }
}

fn checks_in_every_format(cnf: &Cnf, proof: &Proof) {
    let (lrat, drat) = (proof.lrat(), proof.drat(cnf));
    assert_eq!(lrat::check(&cnf.to_dimacs(), lrat.as_bytes()), Ok(()), "{cnf}{lrat}");
    assert_eq!(drat.lines().last(), Some("0"));
    let forms = [lrat.into(), binary(lrat, true), binary(&drat, false), drat.into_bytes()];
    for (form, bytes) in forms.iter().enumerate() {
        assert!(accepts(cnf, bytes), "form {form} of\n{cnf}{lrat}");
    }
}

#[test]
fn no_proof_refutes_a_satisfiable_formula() {
    let cnf = generate::pigeonhole(4);
    let proof = refutation(&cnf).unwrap();
    let mut clauses = cnf.to_dimacs();
    clauses[2].push(-1);
    let satisfiable = Cnf::from_dimacs(cnf.variables(), clauses);
    assert_eq!(refutation(&satisfiable), None);
    let (lrat, drat) = (proof.lrat(), proof.drat(&cnf));
    for mut bytes in [lrat.into(), binary(lrat, true), binary(&drat, false), drat.into_bytes()] {
        for place in (0..bytes.len()).step_by(13) {
            assert!(!accepts(&satisfiable, &bytes));
            bytes[place] ^= place as u8;
            assert!(!accepts(&satisfiable, &bytes));
            bytes[place] ^= place as u8;
        }
    }
}

#[test]
fn each_limit_stops_the_solver() {
    let (cancelled, cancellation) = Budget::unlimited().cancellable();
    cancellation.cancel();
    let budgets = [
        (Budget::unlimited().with_steps(1_000_000), Limit::Steps),
        (Budget::unlimited().with_memory(1000), Limit::Memory),
        (cancelled, Limit::Time),
    ];
    for (budget, limit) in budgets {
        let answer = solve(&generate::pigeonhole(12), &Solver::Varisat, false, &budget);
        assert_eq!(answer.unwrap(), Answer::Unknown(limit));
    }
}

#[cfg(unix)]
#[test]
fn a_program_is_believed_only_with_evidence() {
    let ask = |cnf: &Cnf, script: &str| {
        let arguments = ["-c", script, "solver"].map(OsString::from).into();
        let budget =
            Budget::unlimited().with_steps(if script.contains("sleep") { 1 } else { u64::MAX });
        solve(cnf, &Solver::Program { path: "sh".into(), arguments }, false, &budget)
    };
    let (sat, unsat) = (Cnf::from_dimacs(2, [[1], [-2]]), Cnf::from_dimacs(1, [[1], [-1]]));
    let model = Answer::Sat(vec![true, false].into());
    assert_eq!(ask(&sat, "echo s SATISFIABLE; echo v 1; echo v -2 0").unwrap(), model);
    assert_eq!(ask(&sat, "[ $# = 1 ] && echo v 1 -2 0 && exit 10").unwrap(), model);
    for values in ["v 1 2 0", "v 1 -2 3 0", "v 1 x", ""] {
        let answer = ask(&sat, &format!("echo s SATISFIABLE; echo {values}"));
        assert!(matches!(answer, Err(Error::FalseModel)), "{values}");
    }
    let with_proof = "echo s UNSATISFIABLE; echo 3 0 1 2 0 > \"$2\"";
    assert_eq!(ask(&unsat, with_proof).unwrap(), Answer::Unsat(None));
    assert!(matches!(ask(&sat, with_proof), Ok(Answer::UncheckedUnsat(_))));
    assert!(matches!(ask(&unsat, "exit 20"), Ok(Answer::UncheckedUnsat(_))));
    assert!(matches!(ask(&sat, "exit 1"), Err(Error::NoAnswer(_))));
    assert_eq!(ask(&sat, "exec sleep 60").unwrap(), Answer::Unknown(Limit::Steps));
}
