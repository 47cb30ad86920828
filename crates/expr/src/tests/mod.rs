mod printing;
mod spellings;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use orthant_numeric::number::parse_rational;

fn value(text: &str) -> Result<Value, ValueError> {
    Expr::parse(text, &[]).unwrap().evaluate(&[], 128)
}

#[test]
fn rational_values_are_exact() {
    for (text, expected) in [
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^-2*3", "3/4"),
        ("1 - 2 - 3", "-4"),
        ("12/2/3", "2"),
        ("0.1 + 2e-1", "3/10"),
        ("0^0 + 0^pi", "1"),
        ("(-2)^3", "-8"),
        ("(8/27)^(-2/3)", "9/4"),
        ("sqrt(49/4) + log(1)*pi + exp(0)", "9/2"),
        ("ceil(100*log(3)) + floor(-pi)", "106"),
        ("min(3, pi, 4) + max(1, 1/2)", "4"),
        ("binom(10, 3) + binom(3, 4) + binom(3, -1) + binom(-2, 3)", "116"),
        ("sum(k, 1, 4, factorial(k)) + sum(k, 1, 0, 1/0)", "33"),
        ("2 ** 3 − 1", "7"),
        ("prod(k, 1, 3, k - 5) + prod(k, 1, 0, 1/0)", "-23"),
        ("xlogx(0) + entropy(1) + kl(0, 0) + tan(0) + tanh(0)", "0"),
    ] {
        assert_eq!(value(text), Ok(Value::Exact(parse_rational(expected).unwrap())), "{text}");
    }
}

#[test]
fn definedness_is_tracked() {
    let undefined = ["0*(1/0)", "log(0)", "sqrt(-1)", "(-8)^(1/3)", "(-1)^pi", "0^-1"];
    for text in undefined.into_iter().chain(["factorial(-1)", "binom(1/2, 1)", "sum(k, 0, e, 1)"]) {
        assert!(matches!(value(text), Err(ValueError::Undefined(_))), "{text}");
    }
    assert!(matches!(value("1/(pi - pi)"), Err(ValueError::Undecided(_))));
    assert!(matches!(value("factorial(10^9)"), Err(ValueError::OutOfReach(_))));
    assert!(matches!(value("10^10^10^10"), Ok(Value::Enclosed(_))));
    let root = value("2^(1/3) * e").unwrap().enclosure(128);
    assert!(root.decimals().lo.starts_with("3.42482"));
}

#[test]
fn errors_point_at_their_place() {
    for (text, column, message) in [
        ("forall real x: x 2 <= 1", 18, "needs `*`"),
        ("forall real x: x <= y", 21, "unknown name `y`"),
        ("forall real x, int x: 0 < 1", 20, "already in use"),
        ("forall real e: 0 < 1", 13, "reserved"),
        ("0 != 1 != 2", 8, "does not chain"),
        ("(1 < 2", 7, "expected `)`"),
        ("1 <", 4, "the text ends"),
        ("inf > 0", 1, "limit of integration"),
        ("forall real x in (inf, 0): x > 0", 18, "runs upwards"),
        ("binom(1) > 0", 1, "takes 2 arguments"),
        ("1e999999 > 0", 1, "beyond the limit"),
    ] {
        let error = Claim::parse(text).unwrap_err();
        assert!(error.column == column && error.message.contains(message), "{text}: {error}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let refuse = || {
        for unit in
            ["(", "-", "2^", "2*", "exp(", "|", "log ", "√", "\\frac", "(1<2 and ", "1<2 => ("]
        {
            let error = Claim::parse(&unit.repeat(1_000)).unwrap_err();
            assert!(error.message.contains("nested beyond"), "{unit}");
        }
    };
    // The stack of a main thread, since frames are large without optimisation.
    std::thread::Builder::new().stack_size(8 << 20).spawn(refuse).unwrap().join().unwrap();
}

#[test]
fn a_range_or_an_argument_may_be_infinite() {
    let claim = Claim::parse("forall real x in (0, inf), int n in (-inf, +inf): x > n").unwrap();
    assert_eq!(claim.to_string(), "forall real x > 0, int n: x > n");
    let file =
        ClaimFile::parse("let tail(to) = integral(x, 1, to, 1/x^2)\nlet twice(a) = 2*a").unwrap();
    assert!(
        file.expression("tail(inf)", &[]).is_ok() && file.expression("twice(inf)", &[]).is_err()
    );
}

#[test]
fn files_expand_definitions_without_capture() {
    let text = "version 1\r\n# note\r\nlet mass(b) = integral(x, 0, inf, exp(-b*x)) # why\r\n\r\n\
        claim A.4/x \"A # title\": forall real x > 0:\r\n    mass(x) > 0\r\n  @needs a, b\r\n  \
        @note one\r\n    two\r\nstatement 2.2\r\n1 < 2";
    let entries = ClaimFile::parse(text).unwrap().entries;
    let ids: Vec<_> = entries.iter().map(|entry| entry.id.as_str()).collect();
    assert_eq!(ids, ["A.4/x", "2.2", "line-11"]);
    let claim = entries[0].claim.as_ref().unwrap().to_string();
    assert_eq!(claim, "forall real x > 0: integral(x_, 0, inf, exp(-x*x_)) > 0");
    assert_eq!(entries[0].title.as_deref(), Some("A # title"));
    assert_eq!((entries[0].field("note"), entries[0].needs.len()), (Some("one two"), 2));
    for (text, line) in
        [("version 2", 1), ("1 < 2\r1 <", 2), ("claim a: 1<2\nclaim a: 1<2", 2), ("\nclaim a", 2)]
    {
        assert_eq!(ClaimFile::parse(text).unwrap_err().0[0].line, line, "{text}");
    }
    let doubling: String = (1..40).map(|i| format!("let a{i} = a{0}+a{0}\n", i - 1)).collect();
    let error = ClaimFile::parse(&format!("let a0 = 1\n{doubling}")).unwrap_err();
    assert!(error.0[0].message.contains("expand past"));
}

#[test]
fn mutated_claims_are_refused_or_print_back_to_themselves() {
    let seed = "forall int n >= 1 , real x in ( 0 , 1e20 ] where x < 0.5 and n > 1e-30 : - x ^ 2 \
        / ( n - 1 ) * min ( x , e ) <= integral ( t , - inf , x , sum ( k , 1 , n , t ^ - k ) )";
    let words: Vec<&str> = seed.split(' ').collect();
    let extra = ["é", "≤", "\n", "#", "\"", "@", "let", "claim", ".", "\n  ", ""];
    let (mut random, mut accepted) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..4_000 {
        let mut mutant = words.clone();
        for _ in 0..random.random_range(1..4) {
            let from = if random.random_bool(0.8) { &words[..] } else { &extra[..] };
            mutant[random.random_range(0..words.len())] = from[random.random_range(0..from.len())];
        }
        let text = mutant.join(if random.random_bool(0.8) { " " } else { "" });
        if let Err(error) = ClaimFile::parse(&text) {
            assert!(error.0[0].line <= text.lines().count() + 1);
        }
        if let Ok(claim) = Claim::parse(&text) {
            assert_eq!(Claim::parse(&claim.to_string()), Ok(claim), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 20);
}

#[test]
fn an_index_does_not_capture_the_constant_of_a_definition() {
    let text = "let c = 1\nlet f(x) = c*x\nsum(c, 1, 2, c*f(1) + sum(c_, 1, 1, c*c_)) >= c";
    let claim = ClaimFile::parse_with(text, &["c"]).unwrap().entries.remove(0).claim.unwrap();
    let claim = claim.with_constant("c", &Expr::Number(10.into()));
    assert_eq!(claim.conclusion.comparisons()[0].left.exact(), Some(33.into()));
}

#[test]
fn derived_functions_have_their_values_and_their_domains() {
    let x = 0.3f64;
    for (text, expected) in [
        ("tan(0.3)", x.tan()),
        ("asin(0.3)", x.asin()),
        ("acos(-1)", std::f64::consts::PI),
        ("sinh(0.3)*cosh(0.3)*tanh(0.3)", x.sinh() * x.cosh() * x.tanh()),
        ("log2(0.3) + log10(0.3) + log(0.3, 7)", x.log2() + x.log10() + x.log(7.0)),
        ("sigmoid(0.3)", 0.574442516811659),
        ("entropy(0.3)", 0.6108643020548935),
        ("kl(0.3, 0.5) + kl(1, 0.5)", 0.7754300590649972),
    ] {
        let found = value(text).unwrap().enclosure(128).approximate();
        assert!((found - expected).abs() < 1e-14, "{text}: {found}");
    }
    for text in [
        "xlogx(-2)",
        "xlogy(2, -1)",
        "xlogy(1, 0)",
        "entropy(2)",
        "kl(0.5, 1)",
        "asin(2)",
        "log(2, 1)",
    ] {
        assert!(matches!(value(text), Err(ValueError::Undefined(_))), "{text}");
    }
}

#[test]
fn the_formula_of_a_product_has_its_sign_and_its_zeros() {
    let names = ["n", "a"];
    let product = Expr::parse("prod(k, 1, n, k - a)", &names).unwrap();
    let formula = product.in_primitives(&[], Extent::Whole).unwrap();
    assert!(!formula.to_string().contains("prod"));
    for (n, twice_a) in (0..5).flat_map(|n| (0..9).map(move |twice_a| (n, twice_a))) {
        let point = [("n", n.into()), ("a", parse_rational(&format!("{twice_a}/2")).unwrap())];
        let Ok(Value::Exact(expected)) = product.evaluate(&point, 128) else { panic!() };
        let found = formula.evaluate(&point, 128).unwrap().enclosure(128);
        assert!(found.contains(&expected) && found.width() < 1e-20, "{point:?}");
    }
    let nested = Expr::parse(&("sinh(".repeat(40) + "1" + &")".repeat(40)), &[]).unwrap();
    assert_eq!(nested.in_primitives(&[], Extent::Whole), Err(TooLong));
}

fn claims_of(text: &str) -> Vec<String> {
    let entries = ClaimFile::parse(text).unwrap().entries.into_iter();
    entries.filter_map(|entry| Some(entry.claim?.to_string())).collect()
}

#[test]
fn a_claim_gets_the_assumptions_that_bear_on_it() {
    let text = "assume x > 0, int n >= 1\nassume k in [0, n], y\nassume k + y <= 9\nlet f(y) = x*y\n\
        sum(x, 1, 2, f(x)) > 0\nn > 0\n1 < 2\nforall z > x: z > 0";
    let expected = [
        "forall real x > 0: sum(x_, 1, 2, x*x_) > 0",
        "forall int n >= 1, real k in [0, n], real y where k + y <= 9: n > 0",
        "1 < 2",
        "forall real x > 0, real z > x: z > 0",
    ];
    assert_eq!(claims_of(text), expected);
}

#[test]
fn no_new_word_is_reserved() {
    let words =
        "gamma prod sin ln Phi or for all nat exists if then with assume integers positive log2 dx";
    for word in words.split(' ') {
        for claim in [
            "forall real W: W < 1",
            "forall real x, int W in [0, 1] where W > x and x < W: W*W <= -W",
            "forall real W > 0, real x > W: sum(W, 1, W, W) == W",
        ] {
            let claim = claim.replace('W', word);
            assert_eq!(claims_of(&claim), [claim]);
        }
        let text = "let W = 2\nW < W^2\nlet W(x) = x\nW(1) < 3\nW id: 1 < 2".replace('W', word);
        assert_eq!(claims_of(&text), ["2 < 2^2", "1 < 3", "1 < 2"], "{word}");
    }
    assert_eq!(claims_of("let c = 1\nforall real c > 2: c > 0"), ["forall real c > 2: c > 0"]);
}

#[test]
fn a_file_reports_each_error_once() {
    let text =
        "let f(x) = x +\nf(1) > 0\nclaim a: 1/2pi > 0\nforall x, y: xy > 0\nclaim b \"open: 1 < 2";
    let errors = ClaimFile::parse(text).unwrap_err().0;
    assert_eq!(errors.iter().map(|error| error.line).collect::<Vec<_>>(), [1, 3, 4, 5]);
    assert!(errors[2].message.contains("write `x*y`"));
}
