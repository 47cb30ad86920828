use super::*;
use orthant_checker::lrat;
use orthant_cnf::{Assignment, Lit, generate};
use orthant_numeric::budget::Limit;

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
    let lrat = proof.lrat();
    let drat = proof.drat(cnf);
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
    let lrat = proof.lrat();
    let drat = proof.drat(&cnf);
    for mut bytes in [lrat.into(), binary(lrat, true), binary(&drat, false), drat.into_bytes()] {
        for place in (0..bytes.len()).step_by(13) {
            assert!(!accepts(&satisfiable, &bytes));
            bytes[place] ^= place as u8;
            assert!(!accepts(&satisfiable, &bytes));
            bytes[place] ^= place as u8;
        }
    }
}

/// Renames every variable by definitions that are RAT, and refutes the renamed copy of the formula.
#[test]
fn proofs_may_define_new_variables() {
    let formulas = (0..150).map(untidy).chain([generate::pigeonhole(4)]);
    for cnf in formulas {
        let n = cnf.variables() as i32;
        let rename = |clause: Vec<i32>| clause.iter().map(|lit| lit + n * lit.signum()).collect();
        let renamed: Vec<Vec<i32>> = cnf.to_dimacs().into_iter().map(rename).collect();
        let copy = Cnf::from_dimacs(0, renamed);
        let Some(proof) = refutation(&copy).filter(|_| cnf.clauses().all(|c| !c.is_empty())) else {
            continue;
        };
        let definitions = (1..=n).map(|x| format!("{} -{x} 0\n-{} {x} 0\n", x + n, x + n));
        let clauses = copy.to_string().split_once('\n').unwrap().1.to_owned();
        let drat = definitions.collect::<String>() + &clauses + &proof.drat(&copy);
        assert!(accepts(&cnf, drat.as_bytes()), "{cnf}{drat}");
        assert!(accepts(&cnf, &binary(&drat, false)));
        let elaborated = proof_file::to_lrat(&cnf, drat.as_bytes(), &Budget::unlimited()).unwrap();
        checks_in_every_format(&cnf, &elaborated);
    }
}

/// Adds random clauses, keeping those that are accepted. Each must pass the checker, and keep a model.
#[test]
fn accepted_steps_are_checkable_and_keep_a_formula_satisfiable() {
    let mut with_resolvents = 0;
    for seed in 0..150 {
        let cnf = generate::planted(5, 8, seed);
        let mut extended = cnf.clone();
        let mut elaborator = drat::Elaborator::new(&cnf);
        let mut proof = Proof::default();
        for clause in generate::mixed(7, 30, 3, seed).clauses() {
            let numbers: Vec<i64> = clause.iter().map(|lit| lit.to_dimacs().into()).collect();
            if elaborator.add(&numbers, &mut proof, &mut Budget::unlimited().meter()).is_ok() {
                extended.push(clause);
            }
        }
        assert!((0..128).any(|bits| extended.is_satisfied_by(&Assignment::from_bits(7, bits))));
        let error = lrat::check(&cnf.to_dimacs(), proof.lrat().as_bytes()).unwrap_err();
        assert!(error.to_string().contains("before the empty clause"), "{error}");
        with_resolvents += proof.lrat().matches(" 0 -").count();
    }
    assert!(with_resolvents > 100, "{with_resolvents}");
}

#[cfg(unix)]
#[test]
fn what_a_solver_leaves_in_the_background_is_ended() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("alive");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // The script exits at once. Its child holds the pipe open, and says if it ends by itself.
    let script = "(sleep 60; echo survived >&3) 3> \"$0\" &";
    let arguments = vec!["-c".into(), script.into(), pipe.clone().into()];
    let (budget, cancellation) = Budget::unlimited().cancellable();
    let listener = std::thread::spawn(move || {
        let alive = std::fs::File::open(pipe).unwrap();
        cancellation.cancel();
        std::io::read_to_string(alive).unwrap()
    });
    let solver = Solver::Program { path: "sh".into(), arguments };
    let answer = solve(&generate::pigeonhole(2), &solver, false, &budget);
    assert_eq!(answer.unwrap(), Answer::Unknown(Limit::Time));
    assert_eq!(listener.join().unwrap(), "");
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
    let sat = Cnf::from_dimacs(2, [[1], [-2]]);
    let unsat = Cnf::from_dimacs(1, [[1], [-1]]);
    let model = Answer::Sat(vec![true, false].into());
    assert_eq!(ask(&sat, "echo s SATISFIABLE; echo v 1; echo v -2 0").unwrap(), model);
    assert_eq!(ask(&sat, "[ $# = 1 ] && echo v 1 -2 0 && exit 10").unwrap(), model);
    for values in ["v 1 2 0", "v 1 -2 3 0", "v 1 x"] {
        let answer = ask(&sat, &format!("echo s SATISFIABLE; echo {values}"));
        assert!(matches!(answer, Err(Error::FalseModel)), "{values}");
    }
    for silent in ["echo s SATISFIABLE", "echo SATISFIABLE; exit 10"] {
        assert!(matches!(ask(&sat, silent), Err(Error::NoAnswer(_))), "{silent}");
    }
    let with_proof = "echo s UNSATISFIABLE; echo 3 0 1 2 0 > \"$2\"";
    assert_eq!(ask(&unsat, with_proof).unwrap(), Answer::Unsat(None));
    assert!(matches!(ask(&sat, with_proof), Ok(Answer::UncheckedUnsat(_))));
    assert!(matches!(ask(&unsat, "exit 20"), Ok(Answer::UncheckedUnsat(_))));
    assert!(matches!(ask(&sat, "exit 1"), Err(Error::NoAnswer(_))));
    assert_eq!(ask(&sat, "exec sleep 60").unwrap(), Answer::Unknown(Limit::Steps));
}
