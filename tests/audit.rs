//! `orthant audit`.

mod common;

use common::{Scratch, orthant, orthant_with};
use serde_json::{Value, json};

fn by_id<'a>(all: &'a [Value], id: &str) -> &'a Value {
    all.iter().find(|own| own["id"] == id).unwrap_or_else(|| panic!("no {id}"))
}

#[test]
fn the_paper_gets_its_verdicts_and_its_certificates_verify() {
    let scratch = Scratch::new();
    let run = orthant(["audit", "--json", "--certificate", &scratch.path("all")]).exits(0);
    let entries = run.says("no certificate for").lines();
    for (id, statement, proof) in [
        ("eq2", "refuted", "gap"),
        ("2.2", "refuted", "gap"),
        ("C.1", "refuted", "gap"),
        ("4.2", "derived", "gap"),
        ("A.1", "assumed", "no-gap-found"),
        ("A.4", "checked", "gap"),
        ("A.7", "checked", "no-gap-found"),
        ("A.8", "derived", "no-gap-found"),
        ("A.9", "derived", "gap"),
    ] {
        let entry = by_id(&entries, id);
        assert_eq!([&entry["statement"], &entry["proof"]], [statement, proof], "{id}");
    }
    let has_gap = |entry: &&Value| entry["proof"] == "gap" && entry["statement"] != "refuted";
    let gaps: Vec<_> = entries.iter().filter(has_gap).map(|entry| &entry["id"]).collect();
    assert_eq!(gaps, ["3.4", "4.2", "4.4", "5.4", "A.3", "A.4", "A.6", "A.9", "B.1", "B.3"]);
    for id in ["1.1", "1.3", "3.6", "A.5", "A.7"] {
        assert_eq!(by_id(&entries, id)["rests_on_gap"], true, "{id}");
    }
    // Coq was not run, so a theorem is named and nothing is proved by it.
    assert_eq!(by_id(&entries, "4.2")["formal"], "lemma_4_2");
    assert!(
        entries.iter().all(|own| own["formal_checked"] == false && own["statement"] != "proved")
    );

    let lists = entries.iter().flat_map(|entry| [&entry["steps"], &entry["remarks"]]);
    let steps: Vec<_> = lists.flat_map(|list| list.as_array().unwrap().clone()).collect();
    assert_eq!(by_id(&steps, "4.2.absolute")["witness"], json!({"k": "10"}));
    assert_eq!(by_id(&steps, "A.4.beta-51")["verdict"], "proved");
    let changes_a_result =
        |step: &&Value| step["severity"] == "result" && step["same_as"].is_null();
    let worst: Vec<_> = steps.iter().filter(changes_a_result).map(|step| &step["id"]).collect();
    assert_eq!(worst, ["eq2.minimum", "2.2.gaussian", "A.6.separates"]);
    // Neither an empty domain nor an undefined side says anything about the paper.
    for step in &steps {
        let details = step["details"].to_string();
        assert!(!details.contains("is empty") && !details.contains("undefined"), "{step}");
    }

    let verified = orthant(["verify", "--json", &scratch.path("all")]).exits(0).lines();
    let claims = steps.iter().filter(|step| step["claim"].is_string()).count();
    assert_eq!(verified.iter().filter(|line| line["kind"] == "claim").count(), claims);

    let kept = orthant(["verify", "--json", "proofs/certificates"]).exits(0).lines();
    let is_finding = |step: &&Value| step["verdict"] == "refuted" || step["repairs"] != json!([]);
    let findings = steps.iter().filter(is_finding).filter(|step| step["claim"].is_string());
    for id in findings.clone().map(|step| step["id"].as_str().unwrap()) {
        let statement = |folder: &str| {
            let file = std::fs::read(format!("{folder}/{id}.claim.json")).expect(id);
            let claim = &serde_json::from_slice::<Value>(&file).unwrap()["content"]["claim"];
            (claim["statement"].clone(), claim["witness"].is_null())
        };
        assert_eq!(statement("proofs/certificates"), statement(&scratch.path("all")), "{id}");
    }
    assert_eq!(kept.len(), findings.count());
}

#[test]
fn one_entry_is_explained_in_full() {
    let run = orthant(["audit", "--only", "lemma a.4"]).exits(0);
    assert!(!run.stdout.contains("A.6.") && !run.stdout.contains("A.3.power"));
    run.says("refuted    hypothesis A.4.beta\n")
        .says("Witness: n = 1, m = 1.")
        .says("unique 10 43")
        .says("gaps below: A.3\n")
        .says("Severity: proof.");
    orthant(["audit", "--only", "A.99"]).exits(2).says("the ledger has eq1, eq2");
}

#[test]
fn a_changed_constant_changes_the_verdict() {
    let scratch = Scratch::new();
    let (copy, name) = (scratch.path("copy"), "copy/a-reduction.claims");
    orthant(["audit", "--export", &copy]).exits(0);
    scratch.write(name, scratch.read(name).replace("let c = 13", "let c = 51"));
    let run = orthant(["audit", &copy, "--only", "A.4.beta"]).exits(1);
    run.says("CHANGED: A.4.beta is proved; the ledger records refuted");
    orthant(["audit", "--export", &copy]).exits(2).says("exists with other content");
    assert!(scratch.read(name).contains("let c = 51"));
}

#[test]
fn the_exit_code_compares_with_the_record() {
    let page = std::fs::read_to_string("docs/audit.md").unwrap();
    let example = page.split("```").find_map(|block| block.strip_prefix("text")).unwrap();
    for (ledger, code) in [
        (example, 0),
        (&example.replace("no-gap-found", "gap"), 1),
        (&example.replace("n + 1", "n + 2"), 1),
        ("1 < 2", 0),
        ("2 < 1", 1),
        ("claim a: 2 < 1\n@expect refuted", 0),
        ("statement a", 3),
        ("statement a\n@expect checked\ninstance b\n@check family 9.9\n@on 1 1 0", 3),
        ("claim a: 1 <", 2),
    ] {
        orthant_with(ledger, ["audit", "-"]).exits(code);
    }
    orthant(["audit", "src"]).exits(2).says("no claim file");
}

#[test]
fn a_statement_about_nothing_is_never_proved() {
    let ledger = "claim a: forall int n in [2, 1]: n > 5";
    let entry = &orthant_with(ledger, ["audit", "-", "--json"]).exits(3).lines()[0];
    assert_eq!([&entry["statement"], &entry["steps"][0]["verdict"]], ["undecided"; 2]);
    for options in [["--errata", "-"], ["--only", "a"], ["--html", "-"]] {
        orthant_with(ledger, [&["audit", "-"], &options[..]].concat())
            .exits(3)
            .says("its own claim has an empty domain");
    }
}

#[test]
fn a_new_ledger_has_no_record_to_contradict() {
    let ledger = "claim a: 2 < 1\nstatement b\nstep c: 3 < 1";
    for options in [&[][..], &["--only", "a,b"], &["--html", "-"]] {
        let run = orthant_with(ledger, [&["audit", "-"], options].concat()).exits(1);
        assert!(
            !run.stdout.contains("CHANGED") && !run.stdout.contains("records"),
            "{}",
            run.stdout
        );
    }
    orthant_with(ledger, ["audit", "-"]).says("NOT SHOWN TRUE: a is refuted");
    orthant_with("claim a: 2 < 1\n@expect proved", ["audit", "-"])
        .says("CHANGED: a is refuted; the ledger records proved");
}

#[test]
fn coq_counts_only_when_it_has_run() {
    let run = std::process::Command::new(env!("CARGO_BIN_EXE_orthant"))
        .args(["audit", "--check-coq"])
        .env("PATH", Scratch::new().path(""))
        .output()
        .unwrap();
    assert_eq!(run.status.code(), Some(2));
    assert!(run.stdout.is_empty());
    assert!(String::from_utf8_lossy(&run.stderr).contains("`coqc` could not be run"));
}

#[test]
fn every_link_of_a_page_has_its_target() {
    let ledger = "statement a\nstep a1: 2 < 1\n@severity proof\n@headline Wrong.\n\
                  statement b\n@needs a\nstep b1: 3 < 1\n@same_as a1\nrepair b2: 1 < 3\n@repairs b1\n\
                  statement c\n@needs b";
    for only in ["a,b,c", "a", "b", "c"] {
        let page = orthant_with(ledger, ["audit", "-", "--only", only, "--html", "-"]).stdout;
        let links: Vec<_> = page.split("href=\"#").skip(1).collect();
        assert!(!links.is_empty());
        for link in links {
            let (target, _) = link.split_once('"').unwrap();
            assert_eq!(page.matches(&format!(" id=\"{target}\"")).count(), 1, "{only}: {target}");
        }
    }
}

#[test]
fn titles_stay_text() {
    let scratch = Scratch::new();
    let ledger = "claim a/../b \"<img src=x> *) [link](x)\": forall real x in [0, 1]: x < 1\n\
                  @expect refuted\n@note </p><img src=y>\n@printed <img src=z>\n\
                  @correction <img src=z>\n@headline <img src=z>\n@caveat <img src=z>";
    let [html, errata, coq] = ["a.html", "a.md", "coq"].map(|name| scratch.path(name));
    orthant_with(ledger, ["audit", "-", "--html", &html, "--errata", &errata, "--coq", &coq])
        .exits(0);
    let (html, errata) = (scratch.read("a.html"), scratch.read("a.md"));
    assert!(html.contains("&lt;img src=x&gt;") && !html.contains("<img"));
    assert!(html.contains("Witness: <math"));
    assert!(errata.contains(r"\<img src=x\> \*) \[link\](x)") && !errata.contains(" <img"));
    assert!(!scratch.read("coq/a____b.v").contains("img"));
}

#[test]
fn check_names_the_sharp_theorem_that_covers_the_constants() {
    let formula = "p cnf 2 2\n1 0\n-1 2 0\n";
    let covers = |alpha: &str, beta: &str| {
        let run = orthant_with(formula, ["check", "-", "--json", "--alpha", alpha, "--beta", beta]);
        let claims = run.lines()[0]["claims"].as_array().unwrap().clone();
        for claim in claims.iter().filter(|claim| claim["covered_by"].is_string()) {
            assert_eq!(claim["verdict"], "holds", "{claim}");
        }
        json!(["A.4", "A.6", "A.7"].map(|id| by_id(&claims, id)["covered_by"].clone()))
    };
    assert_eq!(covers("2*(n+1)", "8*m"), json!(["sharp_A4", "sharp_A6", "sharp_A7"]));
    assert_eq!(covers("2.4", "64"), json!(["sharp_A4", null, "sharp_A7"]));
    assert_eq!(covers("2*(n+1)", "7*m"), json!([null, null, null]));
    let roomy =
        format!("p cnf 10 10\n{}", (1..=10).map(|x| format!("{x} 0\n")).collect::<String>());
    orthant_with(&roomy, ["check", "-", "--alpha", "18", "--beta", "80"]).says("sharper_A4_A7's");
    orthant_with(formula, ["check", "-", "--beta", "8*m"]).exits(0).says("within sharp_A4's");
}

#[test]
fn no_theorem_covers_a_lemma_that_does_not_apply() {
    let unsatisfiable = "p cnf 2 2\n1 0\n-1 0\n";
    let two_models = "p cnf 2 2\n1 0\n1 2 0\n";
    for (formula, id) in [(unsatisfiable, "A.4"), (unsatisfiable, "A.7"), (two_models, "A.7")] {
        let run = orthant_with(formula, ["check", "-", "--json", "--alpha", "6", "--beta", "16"]);
        let claims = run.lines()[0]["claims"].as_array().unwrap().clone();
        assert_eq!(by_id(&claims, id)["verdict"], "not-applicable");
        assert!(by_id(&claims, id)["covered_by"].is_null(), "{id}");
    }
    let ledger = "statement a\ninstance b\n@check formula A.7\n@on random 5 2\n\
                  @alpha 2*(n+1)\n@beta 8*m";
    let run = orthant_with(ledger, ["audit", "-", "--only", "a"]).says("not-applicable");
    assert!(!run.stdout.contains("hypotheses"), "{}", run.stdout);
}

#[test]
fn a6_says_which_threshold_a_small_alpha_needs() {
    orthant_with(
        "p cnf 2 2\n1 0\n2 0\n",
        ["check", "-", "--json", "--alpha", "2.4", "--beta", "64"],
    )
    .says("sharp_A6 covers this α and β with the threshold");
}
