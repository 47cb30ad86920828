use super::Standing::*;
use super::*;
use orthant_numeric::budget::Budget;

fn verdicts(text: &str) -> Vec<(Standing, Proof)> {
    let ledger = Ledger::read(&[("f", text)]).unwrap();
    let all: Vec<_> = (0..ledger.statements().len()).collect();
    let audit = ledger.audit(&all, Budget::unlimited);
    // Alone, a statement must get the verdict that it gets among the others.
    for (place, audited) in audit.iter().enumerate() {
        assert_eq!(ledger.audit(&[place], Budget::unlimited)[0].standing, audited.standing);
    }
    audit.iter().map(|audited| (audited.standing, audited.proof)).collect()
}

#[test]
fn a_statement_gets_no_more_than_its_steps_support() {
    use Proof::{Gap, NoGapFound as Whole};
    let (good, bad) = ("step good: 1 < 2\n", "step bad: 2 < 1\n");
    let (plain, joined) = ("statement s\n", "statement s\n@relies Induction.\n");
    let repair = |id: &str, claim: &str| format!("repair {id}: {claim}\n@repairs bad\n");
    let (mends, fails) = (repair("mends", "1 < 3"), repair("fails", "3 < 1"));
    let norm = "@check norm\n@on 1 1\n";
    for (parts, expected) in [
        (&["statement s: 1 < 2"][..], (Proved, Whole)),
        (&["claim s: 2 < 1"], (Refuted, Gap)),
        (&[plain], (Undecided, Whole)),
        (&[joined], (Undecided, Whole)),
        (&[plain, good], (Undecided, Whole)),
        (&[joined, good], (Derived, Whole)),
        (&[joined, good, "remark aside: 2 < 1"], (Derived, Whole)),
        (&[joined, "step empty: forall int n in [2, 1]: 1 > 2"], (Undecided, Whole)),
        (&[plain, "instance empty: forall int n in [2, 1]: 1 > 2"], (Undecided, Whole)),
        (&[joined, good, bad], (Undecided, Gap)),
        (&[joined, good, "hypothesis unmet: 2 < 1"], (Undecided, Gap)),
        (&[joined, bad, &mends], (Derived, Gap)),
        (&[joined, bad, &mends, &fails], (Undecided, Gap)),
        (&[joined, bad, "remark aside: 1 < 3\n@repairs bad"], (Undecided, Gap)),
        (&[joined, bad, "repair sampled\n@repairs bad\n", norm], (Undecided, Gap)),
        (&[joined, "step sampled\n", norm], (Undecided, Whole)),
        (&[plain, "instance sampled\n", norm], (Checked, Whole)),
        (&[plain, "instance misspelt\n@check family 9.9\n@on 1 1 0"], (Undecided, Whole)),
        (&[plain, "instance vacuous\n@check formula A.4\n@on pigeonhole 2"], (Undecided, Whole)),
        (
            &[plain, "instance low\n@check formula A.4\n@on unique 6 26\n@alpha 1e-9"],
            (Refuted, Gap),
        ),
        (&[joined, good, "instance case: 2 < 1"], (Refuted, Gap)),
        (&[plain, "@assumed Cited.\n", bad], (Assumed, Gap)),
        (&[plain, "@assumed Cited.\n", "instance case: 2 < 1"], (Refuted, Gap)),
    ] {
        assert_eq!(verdicts(&parts.concat()), [expected], "{}", parts.concat());
    }
}

#[test]
fn a_derivation_is_as_good_as_what_it_needs() {
    let user = "statement user\n@relies Induction.\n@needs used\nstep good: 1 < 2\n";
    for (used, expected) in [
        ("statement used: 1 < 2", Derived),
        ("statement used\n@relies Induction.\nstep other: 1 < 2", Derived),
        ("statement used\ninstance case: 1 < 2", Undecided),
        ("statement used\n@assumed Cited.", Undecided),
        ("statement used: 2 < 1", Undecided),
    ] {
        assert_eq!(verdicts(&format!("{user}{used}"))[0].0, expected, "{used}");
    }
}

#[test]
fn a_faulty_ledger_is_refused_with_its_place() {
    for (text, message) in [
        ("", "f: there is no claim"),
        ("step a: 1 < 2", "f: line 1: this step needs a statement above it"),
        ("lemma a: 1 < 2", "`lemma` is not a kind of entry"),
        ("claim first: 1 < 2", "`first` is already in use (e: line 1)"),
        ("statement a\n@needs b", "no statement is named `b`"),
        ("statement a\n@needs b\nstatement b\n@needs a", "go in a circle"),
        ("statement a\n@expect fine", "@expect takes one of proved"),
        ("statement a\n@expect proved, refuted", "@expect takes one of proved"),
        ("statement a\n@expcet proved", "@expcet is not one of"),
        ("statement a\n@relies", "@relies is empty"),
        ("statement a\nstep b", "line 2: expected `:` and a claim"),
        ("statement a\nstep b: 1 < 2\n@expect checked", "one of proved, refuted, undecided"),
        ("statement a\nstep b: 1 < 2\n@note x\n@note y", "@note is given twice"),
        ("statement a\nstep b: 1 < 2\n@check norm", "@check is not one of"),
        ("statement a\nrepair b: 1 < 2", "a repair must have @repairs"),
        ("statement a\nrepair b: 1 < 2\n@repairs c", "`c` is not an earlier step of a"),
        ("statement a\ninstance b\n@check norm\n@on 1", "@on `1`: expected `N D`"),
        ("statement a\ninstance b\n@check norm\n@on 1 1\n@beta 2", "go with `@check formula`"),
        ("statement a\ninstance b\n@check formula A.2\n@on planted 0 3", "with sizes from 1"),
        ("statement a\ninstance b\n@check formula A.2\n@on chain 5\n@beta k", "@beta: "),
        ("statement a\ninstance b\n@check family 5.1\n@on 1 2 0", "@on `1 2 0`: "),
    ] {
        let error = Ledger::read(&[("e", "statement first"), ("f", text)]).unwrap_err().to_string();
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

#[test]
fn each_defect_of_the_paper_has_a_repair() {
    for statement in Ledger::paper().statements() {
        assert!(statement.recorded.is_some_and(|standing| standing != Undecided));
        assert!(statement.recorded_proof.is_some(), "{}", statement.id);
        for step in &statement.steps {
            let mends =
                |other: &Step| other.repairs.contains(&step.id) && other.recorded != Refuted;
            assert_ne!(step.recorded, Undecided, "{}", step.id);
            assert_eq!(step.recorded == Refuted, statement.steps.iter().any(mends), "{}", step.id);
        }
    }
}
