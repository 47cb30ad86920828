//! Near misses of the statement in a certificate of the sum over orthants.

use orthant::audit::check::{Options, check};
use orthant::budget::Budget;
use orthant::certificate::Certificate;
use orthant::certificate::orthants::{Lemma, Orthants, Witness};
use orthant::certificate::solver::Answer;
use orthant::cnf::Cnf;
use orthant_checker::orthants::Fault;
use orthant_checker::{Interrupt, Interrupted, Reason, arith, lrat, solver, verify, verify_until};

fn genuine(variables: usize, clauses: &[&[i32]]) -> Orthants {
    let cnf = Cnf::from_dimacs(variables, clauses);
    let options = Options { certify: true, ..Options::default() };
    match check(&cnf, &(&cnf).into(), &options, &Budget::unlimited()).unwrap().certificate {
        Some(Certificate::Orthants(certificate)) => *certificate,
        _ => unreachable!(),
    }
}

/// A formula with one model, so that all four lemmas apply.
fn unique() -> Orthants {
    genuine(2, &[&[1], &[-1, 2]])
}

fn rejection(certificate: Orthants) -> Option<Reason> {
    let invalid = verify(&Certificate::Orthants(certificate.into())).err()?;
    Some(invalid.reason().clone())
}

type Edit = fn(&mut Orthants);

fn edited(base: &Orthants, edit: Edit) -> Option<Reason> {
    let mut certificate = base.clone();
    edit(&mut certificate);
    rejection(certificate)
}

#[test]
fn each_premise_of_the_statement() {
    let base = unique();
    assert_eq!(edited(&base, |_| ()), None);
    let edits: [(Edit, Reason); 12] = [
        (|c| c.formula.clauses.push(vec![]), solver::Fault::Unsatisfied(3).into()),
        (|c| c.formula.clauses.push(vec![9]), solver::Fault::NotALiteral(9).into()),
        (|c| c.solver = Some(Answer::Lrat("3 0 1 2 0".into())), lrat::Fault::NoConflict.into()),
        (|c| c.alpha = "0".into(), Fault::AlphaNotPositive.into()),
        (|c| c.beta = "7".into(), Fault::NoWell.into()),
        (|c| c.models = Some("2".into()), Fault::WrongCount.into()),
        (|c| (c.census, c.log_z.hi) = (None, "1e9".into()), Fault::NotCounted.into()),
        (|c| c.witness = Some(Witness { literals: vec![1] }), Fault::Unsettled.into()),
        (|c| c.wells[0].panels.right_tail = false, Fault::WellLimits.into()),
        (|c| c.wells[0].tilt = "-1".into(), Fault::WellOutOfRange.into()),
        (|c| c.wells.retain(|well| well.panels.right_tail), Fault::VerdictNotReached.into()),
        (|c| c.lemmas[0].id = "A.5".into(), Fault::UnknownLemma.into()),
    ];
    for (edit, reason) in edits {
        assert_eq!(edited(&base, edit), Some(reason));
    }
}

#[test]
fn log_z_is_that_of_the_stated_formula_and_parameters() {
    let base = unique();
    let edits: [Edit; 5] = [
        |c| c.log_z.lo = c.log_z.hi.clone(),
        |c| c.log_z.hi = c.log_z.lo.clone(),
        |c| c.formula.variables = 3,
        |c| c.alpha = "600".into(),
        |c| c.census = None,
    ];
    for edit in edits {
        let reason = edited(&base, edit);
        assert!(matches!(reason, Some(Reason::Arithmetic(arith::Fault::NotInside { .. }))));
    }
}

#[test]
fn only_the_true_verdict_on_a_lemma_is_accepted() {
    let base = unique();
    assert_eq!(base.lemmas.len(), 4);
    let with = |lemma| rejection(Orthants { lemmas: vec![lemma], ..base.clone() });
    let not_reached = Some(Fault::VerdictNotReached.into());
    for lemma in &base.lemmas {
        assert_eq!(with(Lemma { holds: false, ..lemma.clone() }), not_reached);
        // A.3 is true at every α, and the others are false at this one.
        let weak = |holds| Lemma { alpha: "1e-9".into(), holds, ..lemma.clone() };
        let truth = lemma.id == "A.3";
        assert_eq!(with(weak(truth)), None);
        assert_eq!(with(weak(!truth)), not_reached);
    }
}

#[test]
fn a_lemma_needs_the_models_that_it_speaks_of() {
    for (base, id) in [
        (genuine(2, &[&[1, 2]]), "A.7"),
        (genuine(3, &[&[1], &[2]]), "A.7"),
        (genuine(1, &[&[1], &[-1]]), "A.4"),
    ] {
        let lemmas = vec![Lemma { id: id.into(), ..base.lemmas[1].clone() }];
        assert_eq!(rejection(Orthants { lemmas, ..base }), Some(Fault::ModelsUnknown.into()));
    }
}

#[test]
fn a_stopped_replay_is_no_rejection() {
    let certificate = Certificate::Orthants(unique().into());
    let stopped = verify_until(&certificate, &Interrupt::when(&|| true));
    assert_eq!(stopped.err(), Some(Interrupted));
}
