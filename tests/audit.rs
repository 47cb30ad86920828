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
        ("A.8", "derived", "gap"),
        ("A.9", "derived", "gap"),
    ] {
        let entry = by_id(&entries, id);
        assert_eq!([&entry["statement"], &entry["proof"]], [statement, proof], "{id}");
    }
    let lists = entries.iter().flat_map(|entry| [&entry["steps"], &entry["remarks"]]);
    let steps: Vec<_> = lists.flat_map(|list| list.as_array().unwrap().clone()).collect();
    assert_eq!(by_id(&steps, "4.2.absolute")["witness"], json!({"k": "10"}));
    assert_eq!(by_id(&steps, "A.4.beta-51")["verdict"], "proved");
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
    assert!(!run.stdout.contains("A.6"));
    run.says("refuted    hypothesis A.4.beta\n")
        .says("Witness: n = 1, m = 1.")
        .says("unique 10 43");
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
fn titles_stay_text() {
    let scratch = Scratch::new();
    let ledger = "claim a/../b \"<img src=x> *) [link](x)\": forall real x in [0, 1]: x < 1\n\
                  @expect refuted\n@note </p><img src=y>";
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
fn coq_scripts_state_the_claim_or_name_the_obstacle() {
    let scratch = Scratch::new();
    let ledger = "claim 1.a: forall int n >= 2: sum(k, 1, n, -k^2) >= -binom(n, 1)^2\n@expect refuted\n\
                  claim far: forall real x >= 0: exp(x) > 0\n\
                  claim tight: forall real x in [0, 1]: x^2 <= x";
    let run = orthant_with(ledger, ["audit", "-", "--coq", &scratch.path("")]).exits(0);
    run.says("an unbounded range: far").says("closed box: tight");
    let script = scratch.read("claim_1_a.v").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(script.contains(": 2 <= 2. Proof."), "{script}");
    assert!(script.contains(": (- 1 ^ 2) + (- 2 ^ 2) < - (2 / (1)) ^ 2. Proof."), "{script}");
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}
