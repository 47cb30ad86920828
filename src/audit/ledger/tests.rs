use orthant_numeric::budget::Budget;

use super::Standing::*;
use super::formal::tests::accepted;
use super::*;

fn read(text: &str) -> Ledger {
    Ledger::read(&[("f", text)]).unwrap()
}

fn audit_all(ledger: &Ledger) -> Vec<Audited<'_>> {
    ledger.audit(&Vec::from_iter(0..ledger.statements().len()), Budget::unlimited)
}

fn verdicts(text: &str) -> Vec<(Standing, Proof)> {
    let ledger = read(text);
    let audit = audit_all(&ledger);
    // Alone, a statement must get the verdict that it gets among the others.
    for (place, audited) in audit.iter().enumerate() {
        assert_eq!(ledger.audit(&[place], Budget::unlimited)[0].standing, audited.standing);
        assert_eq!(audited.standing == Undecided, !audited.obstacles.is_empty());
    }
    audit.iter().map(|audited| (audited.standing, audited.proof)).collect()
}

#[test]
fn a_statement_gets_no_more_than_its_steps_support() {
    use Proof::{Gap, NoGapFound as Whole};
    let good = "step good: 1 < 2\n";
    let bad = "step bad: 2 < 1\n";
    let plain = "statement s\n";
    let joined = "statement s\n@relies Induction.\n";
    let empty = "statement s: forall int n in [2, 1]: 1 > 2\n";
    let repair = |id: &str, claim: &str| format!("repair {id}: {claim}\n@repairs bad\n");
    let mends = repair("mends", "1 < 3");
    let fails = repair("fails", "3 < 1");
    let norm = "@check norm\n@on 1 1\n";
    for (parts, expected) in [
        (&["statement s: 1 < 2"][..], (Proved, Whole)),
        (&["claim s: 2 < 1"], (Refuted, Gap)),
        (&["claim s: 2 < 1\n@severity typo"], (Refuted, Gap)),
        (&[empty], (Undecided, Whole)),
        (&[empty, "@relies Induction.\n", good], (Undecided, Whole)),
        (&[empty, "instance case: 1 < 2"], (Undecided, Whole)),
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
        (&[joined, bad, "@severity proof\n", &mends], (Derived, Gap)),
        (&[joined, bad, "@severity typo\n", &mends], (Derived, Whole)),
        (&[joined, bad, "@severity quibble\n"], (Undecided, Whole)),
        (&[joined, bad, "example case: 1 < 3\n@repairs bad"], (Undecided, Gap)),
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
        ("statement a\nstep b: 1 < 2\nstep c: 1 < 2\n@repairs b", "only a repair, an example"),
        ("statement a\n@severity typo", "@severity is not one of"),
        ("statement a\n@formal two names", "@formal takes one word"),
        ("statement a\n@formal no_such", "has no theorem `no_such`"),
        ("statement a\n@formal lemma_A", "has no theorem `lemma_A`"),
        ("claim a: 2 < 1\n@severity grave", "@severity takes one of result, proof, typo, quibble"),
        ("claim a: 2 < 1\n@same_as b", "f: line 1: @same_as: `b` is not a step"),
        ("claim a: 2 < 1\n@same_as a", "or is a repeat itself"),
        ("claim a: 2 < 1\nclaim b: 3 < 1\n@same_as a\n@severity typo", "belong to the step"),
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
fn an_undecided_statement_says_why() {
    for (text, reasons) in [
        ("statement s", &["it has no claim of its own"][..]),
        ("statement s: forall real x in [1, 0]: x < 0", &["its own claim has an empty domain"]),
        ("statement s\nstep a: 1 < 2", &["no @relies"]),
        ("statement s\n@relies Induction.", &["but no step"]),
        (
            "statement s\n@relies Induction.\n@needs t\nstep a: 2 < 1\nstatement t\n@assumed Cited.",
            &["its step a is refuted", "it needs t, which is assumed"],
        ),
        ("statement s\ninstance a\n@check family 9.9\n@on 1 1 0", &["its instance a is undecided"]),
    ] {
        let ledger = read(text);
        let obstacles = &audit_all(&ledger)[0].obstacles;
        assert_eq!(obstacles.len(), reasons.len(), "{text}");
        for (obstacle, reason) in obstacles.iter().zip(reasons) {
            assert!(obstacle.to_string().contains(reason), "{text}: {obstacle}");
        }
    }
}

#[test]
fn a_gap_shows_on_all_that_rests_on_it() {
    let ledger = read(
        "claim top: 1 < 2\n@needs middle, slip\nclaim middle: 1 < 2\n@needs base\n\
         claim base: 1 < 2\nstep a: 2 < 1\nclaim slip: 1 < 2\nstep b: 2 < 1\n@severity typo",
    );
    let below: Vec<_> = audit_all(&ledger).into_iter().map(|own| own.gaps_below).collect();
    assert_eq!(below, [vec!["base"], vec!["base"], vec![], vec![]]);
    assert!(ledger.audit(&[0], Budget::unlimited)[0].rests_on_gap());
    assert_eq!(ledger.audit(&[2], Budget::unlimited)[0].used_by, ["middle"]);
}

#[test]
fn repeats_count_once_and_the_worst_defect_leads() {
    let ledger = read(
        "claim plain: 2 < 1\nclaim early: 3 < 1\n@same_as worst\nrepair mend: 1 < 3\n@repairs early\n\
         claim slip: 4 < 1\n@severity typo\nclaim worst: 5 < 1\n@severity result\n\
         claim again: 6 < 1\n@same_as worst\nclaim fine: 1 < 2\n@severity result",
    );
    let sizes = |audit: &[Audited]| -> Vec<_> {
        let size =
            |own: Defect| (own.refuted.step.id.clone(), own.repeats.len(), own.repairs.len());
        defects(audit).into_iter().map(size).collect()
    };
    let all = [("worst".into(), 2, 1), ("slip".into(), 0, 0), ("plain".into(), 0, 0)];
    assert_eq!(sizes(&audit_all(&ledger)), all);
    let without_the_original = ledger.audit(&[1, 4], Budget::unlimited);
    assert_eq!(sizes(&without_the_original), [("early".into(), 1, 1)]);
    assert_eq!(defects(&without_the_original)[0].finding().severity, Some(Severity::Result));
}

#[test]
fn only_an_accepted_theorem_proves_its_statement() {
    let ledger = read(
        "statement a\n@formal roots\n@expect checked\ninstance a1: 1 < 2\n\
         statement b\n@formal lemma_A2\ninstance b1: 1 < 2\n\
         statement c\n@formal roots\n@assumed Running times.\n\
         claim d: 2 < 1\n@formal roots\n@expect refuted",
    );
    let mut audit = audit_all(&ledger);
    assert!(audit.iter().all(|audited| !audited.formal_checked && audited.standing != Proved));
    audit.iter_mut().for_each(|audited| audited.confirm(&accepted(&["roots"])));
    let found: Vec<_> = audit.iter().map(|own| (own.standing, own.formal_checked)).collect();
    assert_eq!(found, [(Proved, true), (Checked, false), (Assumed, true), (Refuted, true)]);
    assert!(audit.iter().all(Audited::is_as_recorded));
}

#[test]
fn the_papers_ledger_accounts_for_each_defect() {
    for statement in Ledger::paper().statements() {
        assert!(statement.recorded.is_some_and(|standing| standing != Undecided));
        assert!(statement.recorded_proof.is_some(), "{}", statement.id);
        for step in &statement.steps {
            let Finding { severity, printed, correction, same_as, .. } = &step.finding;
            let is_refuted = step.recorded == Some(Refuted);
            let account = [severity.is_some(), printed.is_some(), correction.is_some()];
            assert_eq!(account, [is_refuted; 3], "{}", step.id);
            assert_ne!(step.recorded, Some(Undecided), "{}", step.id);

            let is_mended = statement.steps.iter().any(|other| other.repairs.contains(&step.id));
            let is_grave = matches!(severity, Some(Severity::Result | Severity::Proof));
            assert!(is_mended || !is_grave || same_as.is_some(), "{} has no repair", step.id);
            assert!(is_refuted || !is_mended, "{} needs no repair", step.id);
        }
    }
}
