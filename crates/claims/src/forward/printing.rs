//! What the checker prints reads back as the statement that it checked.

use super::generate::Dice;
use crate::{goals, write};
use orthant_checker::Interrupt;
use orthant_checker::certificate::claim::{Comparison, Statement, Step};
use orthant_checker::claim::{Fault, Reason, verify};
use orthant_expr::Case;

/// Numbers that the claim language spells with an operator, each with that spelling in postfix order.
const NUMBERS: [(&str, &str); 6] = [
    ("-1", "1 ~"),
    ("-2", "2 ~"),
    ("1/2", "1 2 /"),
    ("-1/2", "1 ~ 2 /"),
    ("3p-1", "3 2 /"),
    ("3p2", "12"),
];

fn map_tokens(statement: &Statement, mut map: impl FnMut(&str) -> String) -> Statement {
    let mut statement = statement.clone();
    for Comparison(left, _, right) in
        statement.hypotheses.iter_mut().chain([&mut statement.conclusion])
    {
        for side in [left, right] {
            *side = side.split(' ').map(&mut map).collect::<Vec<_>>().join(" ");
        }
    }
    statement
}

/// The statement must have a false hypothesis, so that `bound` closes every goal.
fn printed(statement: &Statement) -> Result<String, Fault> {
    let mut claim = goals::blank(statement, None, goals::LEAST_BITS);
    claim.steps = vec![Step::Bound; goals::open(&claim).map_err(Fault::Statement)?.len()];
    verify(&claim, &Interrupt::NEVER).map(|established| established.to_string())
}

fn vacuous(dice: &mut Dice) -> Statement {
    let mut statement = dice.statement();
    statement.hypotheses.insert(0, Comparison("0".into(), ">".into(), "1".into()));
    statement
}

#[test]
fn a_printed_statement_reads_back_unchanged() {
    for seed in 0..500 {
        let mut dice = Dice::new(seed);
        let statement = vacuous(&mut dice);
        let statement = map_tokens(&statement, |token| match token {
            "2" | "3" => NUMBERS[dice.below(NUMBERS.len())].0.into(),
            other => other.into(),
        });
        let text = printed(&statement).unwrap();
        let spelled = |token: &str| {
            NUMBERS
                .iter()
                .find(|(own, _)| *own == token)
                .map_or(token, |(_, spelled)| spelled)
                .into()
        };
        let read_back = Case::parse(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(write::statement(&read_back), map_tokens(&statement, spelled), "{text}");
    }
}

#[test]
fn a_name_that_would_read_as_something_else_is_rejected() {
    for name in ["π", "e", "let", "2x", "x y", "x²", "", "sin"] {
        let mut statement = vacuous(&mut Dice::new(0));
        statement.hypotheses.truncate(1);
        statement.variables[0].name = name.into();
        statement.conclusion = Comparison("a sin()".into(), ">=".into(), "0".into());
        assert_eq!(printed(&statement), Err(Fault::Statement(Reason::BadName(name.into()))));
    }
}
