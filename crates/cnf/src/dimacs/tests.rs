use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::generate;
use orthant_numeric::budget::Limit;

fn parse(text: impl AsRef<[u8]>, header: Header) -> Result<Parsed, Error> {
    read(text.as_ref(), header, &Budget::unlimited())
}

fn clean() -> Cnf {
    Cnf::from_dimacs(4, [[1, -2], [2, 3]])
}

#[test]
fn every_spelling_gives_the_same_formula() {
    let spellings: [(&str, &[Note]); 12] = [
        ("c x\np cnf 4 2\n1 -2 0\nc y\n2 3 0\n", &[]),
        ("\u{feff}P CNF 4 2\r\n+1\t-2 0 2\r\n3 0", &[]),
        ("p cnf 4 2\r1 -2 0\r2 3 0\r\x1a", &[]),
        ("\n\n  p  cnf  4  2 \n\n1\n-2\n0\n2 03 0 c done\n", &[]),
        ("comment\np cnf 4 2\n1 -2 0\n2 3 0\n%\n0\n\n", &[]),
        ("p cnf 4 2\n1 -2 0\n2 3 0\n%\n4 0\n", &[Note::AfterTrailer(5)]),
        ("p cnf 4 2\n1 -2 0\n2 3 0\n0\n", &[Note::StrayZero]),
        ("p cnf 4 2\n1 -2 0\n2 3\n", &[Note::UnendedClause]),
        ("My formula\n\np cnf 4 2\n1 -2 0\n2 3 0\n", &[Note::Title(1)]),
        ("p cnf 4 2\nc p show 1 0\n1 -2 0\n2 3 0\n", &[Note::Annotations]),
        ("c ind 1 2 0\np cnf 4 2\n1 -2 0\n2 3 0\n", &[Note::Annotations]),
        ("p cnf 4 2\nw 1 0.5 0\nw -1 0.5 0\n1 -2 0\n2 3 0\n", &[Note::Annotations]),
    ];
    for (text, notes) in spellings {
        for header in [Header::Trust, Header::Ignore] {
            let parsed = parse(text, header).unwrap();
            assert_eq!((parsed.cnf, &parsed.notes[..]), (clean(), notes), "{text:?}");
        }
    }
    let text = format!("\u{feff}{}", clean());
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(parse(utf16, Header::Trust).unwrap().cnf, clean());
}

#[test]
fn a_lone_zero_that_the_header_counts_is_an_empty_clause() {
    for header in [Header::Trust, Header::Ignore] {
        assert_eq!(parse("p cnf 1 2\n1 0\n0\n", header).unwrap().cnf.to_dimacs(), [&[1][..], &[]]);
    }
}

#[test]
fn faults_are_named_with_their_line() {
    let count =
        |declared, found, line_is_open| Problem::ClauseCount { declared, found, line_is_open };
    let faults = [
        ("", 1, Problem::Empty),
        ("c\nred\ngreen\n", 2, Problem::NotDimacs("red".into())),
        ("c\n1 2 0\n", 2, Problem::MissingHeader),
        ("p cnf 3\n1 0\n", 1, Problem::BadHeader),
        ("p cnf -3 1\n1 0\n", 1, Problem::BadHeader),
        ("p cnf 3 1 7\n1 0\n", 1, Problem::BadHeader),
        ("p dnf 3 1\n1 0\n", 1, Problem::OtherFormat("dnf".into())),
        ("p wcnf 3 1\n5 1 0\n", 1, Problem::Weighted),
        ("c hard and soft\nh 1 2 0\n5 -1 0\n", 2, Problem::Weighted),
        ("p cnf 1 1\n1 0\np cnf 1 1\n", 3, Problem::LateHeader),
        ("p cnf 2 1\n1,2,0\n", 2, Problem::NotALiteral("1,2,0".into())),
        ("p cnf 2 1\n1 -0\n", 2, Problem::NotALiteral("-0".into())),
        ("p cnf 2 1\nx 1 2 0\n", 2, Problem::NotALiteral("x".into())),
        ("p cnf 2 1\r\n\r\n-9 0\r\n", 3, Problem::UndeclaredVariable { variable: 9, declared: 2 }),
        ("p cnf 2 3\n1 0\n2 0\n", 1, count(3, 2, false)),
        ("p cnf 2 1\n1 0\n2 0\n", 1, count(1, 2, false)),
        ("p cnf 2 3\n1 0\n-1\n2 0\n", 3, count(3, 2, true)),
        ("p cnf 25 1\n1 2", 2, Problem::CutShort),
        ("p cnf 1000000000 1\n1 0\n", 1, Problem::TooManyVariables),
        ("p cnf 1 1\n-99999999999999999999999 0\n", 2, Problem::TooManyVariables),
        ("p cnf 1 99999999999999999999\n1 0\n", 1, Problem::TooManyClauses),
    ];
    for (text, expected_line, expected) in faults {
        let Err(Error::Malformed { line, problem }) = parse(text, Header::Trust) else {
            panic!("{text:?} was accepted");
        };
        assert_eq!((line, problem), (expected_line, expected), "{text:?}");
    }
}

#[test]
fn an_ignored_header_yields_to_the_clauses() {
    for text in ["p cnf 4 7\n1 -2 0\n2 3 0\n", "p cnf 4 0\n1 -2 0\n2 3 0\n0\n"] {
        assert_eq!(parse(text, Header::Ignore).unwrap().cnf, clean());
    }
    for text in ["p cnf 1 2\n1 -2 0\n2 3 0\n", "1 -2 0\n2 3"] {
        assert_eq!(parse(text, Header::Ignore).unwrap().cnf.to_dimacs(), clean().to_dimacs());
    }
}

#[test]
fn long_texts_round_trip_unless_the_budget_is_spent() {
    let cnf = generate::mixed(5000, 9000, 7, 1);
    let text = cnf.to_string();
    assert_eq!(text.parse::<Cnf>().unwrap(), cnf);
    let small = Budget::unlimited().with_memory(1000);
    let late = Budget::unlimited().with_timeout(std::time::Duration::ZERO);
    for (budget, expected) in [(small, Limit::Memory), (late, Limit::Time)] {
        let outcome = read(text.as_bytes(), Header::Trust, &budget);
        assert!(matches!(outcome, Err(Error::Limit(limit)) if limit == expected));
    }
}

#[test]
fn damaged_texts_are_refused_or_agree_with_their_header() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let alphabet = b"0123456789 -\n\r\tcp%\xff\0";
    for seed in 0..3000 {
        let mut text = generate::mixed(9, 5, 4, seed).to_string().into_bytes();
        for _ in 0..3 {
            let place = rng.random_range("p cnf 9 5\n".len()..text.len());
            text[place] = alphabet[rng.random_range(0..alphabet.len())];
        }
        if let Ok(parsed) = parse(&text, Header::Trust) {
            assert_eq!((parsed.cnf.variables(), parsed.cnf.len()), (9, 5));
        }
    }
}
