//! `norm`, `fisher`, `fit` and `efficiency`, through the binary.

mod common;

use common::{Run, Scratch, orthant, orthant_with};
use orthant::number::{Rational, parse_rational};
use serde_json::Value;

const SAMPLES: &str = include_str!("../fixtures/samples.csv");

fn run(line: &str) -> Run {
    orthant(line.split(' '))
}

fn ends(enclosure: &Value) -> [Rational; 2] {
    ["lo", "hi"].map(|end| parse_rational(enclosure[end].as_str().unwrap()).unwrap())
}

fn numbers(object: &Value) -> Vec<f64> {
    object.as_object().unwrap().values().map(|value| value.as_f64().unwrap()).collect()
}

fn verdict<'a>(report: &'a Value, id: &str) -> &'a Value {
    &report["claims"].as_array().unwrap().iter().find(|claim| claim["id"] == id).unwrap()["verdict"]
}

#[test]
fn norm_encloses_a_known_root_and_its_certificate_verifies() {
    let scratch = Scratch::new();
    let directory = scratch.path("out");
    let report = run(&format!("norm --vars 1 --degree 3 --json --certificate {directory}"));
    // The odd block of the Gram matrix is [[1/3, 1/5], [1/5, 1/7]], so 4K² − 250K + 525 = 0.
    let polynomial = |k: Rational| (Rational::from(4) * &k - Rational::from(250)) * k;
    let [lo, hi] = ends(&report.exits(0).json()["sharp"]).map(polynomial);
    assert!(lo < -525 && hi > -525 && hi - lo < parse_rational("1e-22").unwrap());
    orthant(["verify", &directory]).exits(0).says("Lemma 4.2 holds");
    run("verify fixtures/certificates/norm-n3-d5.json").exits(0).says("at most 5 in 3 variables");
}

#[test]
fn norm_checks_a_typed_polynomial_exactly() {
    let report = run("norm --poly x1^3-3*x1/5 --json").exits(0).json();
    assert_eq!(report["poly"]["ratio"], "119/2");
    assert_eq!(verdict(&report, "4.2-poly"), "holds");
    run("norm --poly x3 --vars 2").exits(2).says("uses x3");
}

#[test]
fn the_printed_theorem_fails_without_changing_the_exit_code() {
    let report = run("fisher --vars 1 --degree 1 --json").exits(0).json();
    assert_eq!(ends(&report["gamma_norm"]), [2, 2]);
    assert_eq!([verdict(&report, "2.2"), verdict(&report, "2.2-corrected")], ["fails", "holds"]);
}

#[test]
fn fisher_meets_its_tolerance_whatever_the_threads() {
    let line = "fisher --vars 2 --degree 5 --theta x1*x2-x2^3/4 --json --jobs";
    let [one, three] = [1, 3].map(|jobs| run(&format!("{line} {jobs}")).exits(0));
    assert_eq!(one.stdout, three.stdout);
    for field in ["log_z_theta", "lambda_min", "lambda_max", "poincare", "gamma_norm"] {
        let [lo, hi] = ends(&one.json()[field]);
        assert!(hi - &lo <= lo * parse_rational("1e-8").unwrap(), "{field}");
    }
}

#[test]
fn bad_input_and_spent_limits_are_told_apart() {
    for (line, code, words) in [
        ("fisher --vars 1 --degree 2", 2, "must be odd"),
        ("fisher --degree 3", 2, "--vars is required"),
        ("fisher --vars 1 --degree 3 --theta x2", 2, "x2 is outside the family"),
        ("fisher --vars 1 --degree 3 --theta exp(x1)", 2, "not a polynomial"),
        ("fisher --vars 50 --degree 7", 2, "the limit is"),
        ("fisher --vars 2 --degree 3 --timeout 0", 3, "time limit"),
        ("fisher --vars 1 --degree 3 --tol 1e-30", 3, "--tol was not reached"),
        ("norm --vars 0 --degree 3", 2, "at least one variable"),
        ("norm --vars 9 --degree 9 --timeout 0", 3, "time limit"),
        ("fit fixtures/samples.csv --degree 3 --timeout 0", 3, "time limit"),
        ("fit fixtures/samples.csv --degree 3 --columns y", 2, "no column \"y\""),
        ("fit fixtures/absent.csv --degree 3", 2, "absent.csv"),
        ("fit fixtures/samples.csv --degree 3 --ridge -1", 2, "not negative"),
        ("fit fixtures/samples.csv --degree auto --exact", 2, "cannot choose"),
        ("fit fixtures/samples.csv --degree 3 --test fixtures/absent.csv", 2, "absent.csv"),
        ("evaluate fixtures/tiny.cnf fixtures/samples.csv", 2, "what `fit --json` printed"),
        ("efficiency --vars 1 --degree 3 --sizes 0", 2, "from 1"),
    ] {
        run(line).exits(code).says(words);
    }
}

#[test]
fn fit_agrees_with_the_exact_solution() {
    for degree in [1, 3, 7] {
        let line = format!("fit fixtures/samples.csv --degree {degree} --json --no-errors");
        let [float, exact] = ["", " --exact"].map(|how| run(&(line.clone() + how)).exits(0).json());
        assert_eq!(float["samples"], SAMPLES.lines().count() - 1);
        for (a, b) in numbers(&float["theta"]).iter().zip(numbers(&exact["theta"])) {
            assert!((a - b).abs() < 1e-9 * (1.0 + b.abs()), "{a} against {b}");
        }
    }
    let mean = orthant_with("0.1\n0.2\n0.4\n", "fit - --degree 1 --exact --json".split(' '));
    assert_eq!(mean.json()["theta_exact"]["x1"], "7/15");
}

#[test]
fn a_spreadsheets_copy_gives_the_same_estimate() {
    let fit = |text: &str| orthant_with(text, "fit - --degree 3 --json".split(' ')).exits(0).json();
    let saved = SAMPLES.replace(',', ";").replace('.', ",").replace('\n', "\r\n\r\n");
    assert_eq!(fit(&format!("\u{feff}Run 4\r\n{saved}"))["theta"], fit(SAMPLES)["theta"]);
}

#[test]
fn a_bad_cell_is_an_error_unless_its_row_is_dropped() {
    let text = SAMPLES.replacen('\n', "\n0.5,NA\n", 1);
    let fit = |line: &str| orthant_with(&text, line.split(' '));
    let failure = fit("fit - --degree 3 --json").exits(2).json();
    assert!(failure["error"].as_str().unwrap().starts_with("row 1 (line 2), column 2"));
    let report = fit("fit - --degree 3 --json --no-errors --drop-bad-rows").exits(0).json();
    assert!(report["dropped"] == 1 && report.get("std_error").is_none());
}

#[test]
fn theta_is_read_from_what_fit_and_poly_wrote() {
    let theta_of = |text: &str, more: &str| {
        orthant_with(text, format!("fisher --theta-file - --json{more}").split(' '))
    };
    let stored = include_str!("../fixtures/fit-v1.json");
    let estimate: Value = serde_json::from_str(stored).unwrap();
    let read = theta_of(stored, "").exits(0).json();
    let exact = |value: &Value| parse_rational(value.to_string().trim_matches('"')).unwrap();
    assert_eq!(exact(&read["theta"]["x1*x2"]), exact(&estimate["theta"]["x1*x2"]));
    theta_of(&stored.replace("\"version\":1", "\"version\":99"), "").exits(2).says("later release");

    let poly = |how: &str| {
        let line = format!("poly - --alpha 1 --beta 1 {how}");
        orthant_with("p cnf 1 1\n1 0\n", line.split(' ')).exits(0).stdout
    };
    // F_C = (x − 1)² + (1 − x²)².
    let expected = serde_json::json!({ "x1": "2", "x1^2": "1", "x1^4": "-1" });
    for (how, more) in [("--json", ""), ("--json --theta", ""), ("--theta", " --vars 1 --degree 7")]
    {
        let report = theta_of(&poly(how), more).exits(0).json();
        assert_eq!((&report["theta"], &report["degree"]), (&expected, &7.into()));
    }
    theta_of(&poly("--format text"), " --vars 1 --degree 7").exits(2).says("the negative");
}

#[test]
fn efficiency_repeats_exactly_and_draws_its_page() {
    let scratch = Scratch::new();
    let line = "efficiency --vars 1 --degree 3 --sizes 100,1e3 --repeats 10 --json";
    let report = run(&format!("{line} --jobs 3 --html {}", scratch.path("page.html"))).exits(0);
    assert_eq!(report.stdout, run(&format!("{line} --jobs 1")).stdout);
    assert_ne!(report.stdout, run(&format!("{line} --seed 2")).stdout);
    let page = scratch.read("page.html");
    assert!(page.matches("<svg").count() == 2 && !page.contains("http:"));
}

/// The fixture in other units, under other names.
fn heights_and_weights() -> String {
    let convert = |line: &str| {
        let x: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        format!("{:.4},{:.4}\n", 170.0 + 10.0 * x[0], 70.0 + 20.0 * x[1])
    };
    "<b>height,weight\n".to_owned() + &SAMPLES.lines().skip(1).map(convert).collect::<String>()
}

#[test]
fn a_fit_that_misses_its_data_says_so() {
    let fit = |more: &str| {
        orthant_with(&heights_and_weights(), format!("fit - --json --degree {more}").split(' '))
    };
    assert_eq!(
        fit("1").exits(3).says("misses the data").says("--standardize").json()["fits_data"],
        false
    );
    assert_eq!(fit("1 --no-errors").exits(0).json()["fits_data"], Value::Null);
    assert_eq!(fit("3 --standardize").exits(0).json()["fits_data"], true);
}

#[test]
fn a_saved_model_is_sampled_and_evaluated_in_the_datas_units() {
    let scratch = Scratch::new();
    let [data, model, page] =
        ["data.csv", "model.json", "page.html"].map(|name| scratch.path(name));
    std::fs::write(&data, heights_and_weights()).unwrap();
    let options = "--degree 3 --spread 0.7 --json";
    let fit = run(&format!("fit {data} {options} --test {data} --html {page}")).exits(0);
    std::fs::write(&model, &fit.stdout).unwrap();
    let mean = |report: Run| report.exits(0).json()["log_likelihood"].as_f64().unwrap();
    let tested = mean(fit);
    let in_old_units =
        mean(run(&format!("fit fixtures/samples.csv {options} --test fixtures/samples.csv")));
    assert!((in_old_units - tested - 200f64.ln()).abs() < 1e-6);
    assert!(
        (mean(run(&format!("evaluate {model} {data} --columns 2,1 --json"))) - tested).abs() < 1e-6
    );

    let draws = run(&format!("sample --theta-file {model} --count 20")).exits(0).stdout;
    let height = |line: &str| line.split(',').next().unwrap().parse::<f64>().unwrap();
    assert!(draws.lines().skip(1).all(|line| (140.0..200.0).contains(&height(line))));
    let page = scratch.read("page.html");
    assert!(page.matches("aria-label=\"A plot of").count() == 3 && !page.contains("<b>height"));

    let old = run("evaluate fixtures/fit-v1.json fixtures/samples.csv --output -").exits(0).stdout;
    assert!(old.starts_with("log_density\n") && old.lines().count() == SAMPLES.lines().count());
}

#[test]
fn rows_and_columns_that_are_left_out_or_exchanged_are_named() {
    let scratch = Scratch::new();
    let rows: String = (0..20).map(|at| format!("{at},0.{}\n", at * at)).collect();
    scratch.write("old.csv", format!("id,height\n{rows}20,NA\n"));
    scratch.write("new.csv", "weight\n0.5\nNA\n0.25\n");
    let fit = "fit old.csv --degree 1 --standardize --drop-bad-rows --test new.csv";
    let fit = scratch.run(&format!("{fit} --json --html page.html"));
    scratch.write("model.json", &fit.stdout);
    let page = scratch.read("page.html");
    assert!(page.contains("left out column 1") && page.contains("dropped 1 bad row"));
    for run in [fit, scratch.run("evaluate model.json new.csv --drop-bad-rows")] {
        run.exits(0).says("taken for the model's \"height\"").says("new.csv: dropped 1 bad row");
    }
    let same = scratch.run("evaluate model.json old.csv --drop-bad-rows").exits(0);
    assert!(!same.stderr.contains("taken for"));
}

#[test]
fn a_likelihood_out_of_reach_gets_advice_that_is_not_already_taken() {
    let cell =
        |k: u32| format!("{:.3}{}", f64::from(k * k).sin(), if k % 8 == 7 { '\n' } else { ' ' });
    let wide: String = (0..8 * 400).map(cell).collect();
    let failure =
        orthant_with(wide, "fit - --degree 3 --method mle --standardize --timeout 2".split(' '));
    let stderr = failure.exits(3).stderr;
    assert!(!stderr.contains("--standardize") && !stderr.contains("Newton"), "{stderr}");
}

#[test]
fn efficiency_says_why_every_fit_failed() {
    let scratch = Scratch::new();
    let line =
        format!("efficiency --vars 1 --degree 3 --sizes 2 --html {}", scratch.path("page.html"));
    run(&line).exits(3).says("200 of 200 fits by score matching failed (too few rows");
    let page = scratch.read("page.html");
    assert!(page.contains("too few rows") && !page.contains("<svg"));
}

#[test]
fn a_sweep_measures_both_estimators_at_each_n() {
    let scratch = Scratch::new();
    let line =
        "efficiency --sweep --vars 2 --degree 1 --theta x1+x2 --sizes 50 --repeats 30 --json";
    let report = run(&format!("{line} --html {}", scratch.path("page.html"))).exits(0).json();
    for (n, at) in [1.0, 2.0].into_iter().zip(report["sweep"].as_array().unwrap()) {
        for cost in [&at["score"], &at["mle"]] {
            // At d = 1 both estimate twice the mean of a normal with variance 1/2.
            let [mean, error] = ["mean", "std_error"].map(|field| cost[field].as_f64().unwrap());
            assert!((mean - 2.0 * n).abs() < 4.0 * error && cost["repeats"] == 30);
        }
    }
    assert_eq!(scratch.read("page.html").matches("<svg").count(), 2);
}

#[test]
fn a_model_of_raw_data_far_from_zero_survives_saving() {
    let scratch = Scratch::new();
    let [data, model] = ["data.csv", "model.json"].map(|name| scratch.path(name));
    let first_column = SAMPLES.lines().skip(1).map(|line| line.split(',').next().unwrap());
    let moved = first_column.map(|cell| format!("{:.4}\n", 1e6 + cell.parse::<f64>().unwrap()));
    std::fs::write(&data, moved.collect::<String>()).unwrap();
    std::fs::write(&model, run(&format!("fit {data} --degree 3 --json")).exits(0).stdout).unwrap();
    let mean = |line: &str| run(line).exits(0).json()["log_likelihood"].as_f64().unwrap();
    let near =
        mean("fit fixtures/samples.csv --degree 3 --columns 1 --test fixtures/samples.csv --json");
    assert!((mean(&format!("evaluate {model} {data} --json")) - near).abs() < 1e-6);
    let draws = run(&format!("sample --theta-file {model} --count 20")).exits(0).stdout;
    assert!(draws.lines().skip(1).all(|x| (x.parse::<f64>().unwrap() - 1e6).abs() < 3.0));
}
