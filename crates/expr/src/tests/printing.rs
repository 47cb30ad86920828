//! Properties of printing and of substitution, on random trees.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Dice;

use crate::{Binder, Bound, Claim, Comparison, Expr, Formula, Function, Limit, Relation, Value};
use orthant_numeric::number::parse_rational;

/// Some are functions or words of the grammar, and some are what renaming makes of others.
const NAMES: [&str; 8] = ["x", "x_", "x__", "x'", "gamma", "prod", "or", "β"];
const NUMBERS: [&str; 6] = ["0", "2", "0.25", "1e-30", "3e40", "12345678901"];

fn expr(dice: &mut Dice, scope: &[&str], depth: u32) -> Expr {
    if depth == 0 || dice.random_bool(0.1) {
        return match (dice.random_range(0..8), scope.choose(dice)) {
            (0, _) => Expr::E,
            (1, _) => Expr::Pi,
            (4.., Some(name)) => Expr::Name(name.to_string()),
            _ => Expr::Number(parse_rational(NUMBERS.choose(dice).unwrap()).unwrap()),
        };
    }
    let kind = dice.random_range(0..9);
    let function = *Function::all().collect::<Vec<_>>().choose(dice).unwrap();
    let name = *NAMES.choose(dice).unwrap();
    let body = expr(dice, &[scope, &[name]].concat(), (depth - 1) * u32::from(kind > 5));
    let mut one = || expr(dice, scope, depth - 1);
    match kind {
        0 => Expr::Neg(one().into()),
        1 => Expr::Add(vec![one(), one(), one()]),
        2 => Expr::Mul(one().into(), one().into()),
        3 => Expr::Div(one().into(), one().into()),
        4 => Expr::Pow(one().into(), one().into()),
        5 => Expr::Call(function, (0..function.arity()).map(|_| one()).collect()),
        6 => Expr::Sum(Bound { name: name.into(), from: one(), to: Expr::Infinity, body }.into()),
        7 => Expr::Product(Bound { name: name.into(), from: one(), to: one(), body }.into()),
        _ => Expr::Integral(Bound { name: name.into(), from: one(), to: one(), body }.into()),
    }
}

fn formula(dice: &mut Dice, scope: &[&str], depth: u32) -> Formula {
    let kind = if depth == 0 { 3 } else { dice.random_range(0..5) };
    let mut part = || formula(dice, scope, depth - 1);
    match kind {
        0 => Formula::all([part(), part()]),
        1 => Formula::any([part(), part()]),
        2 => Formula::Implies(part().into(), part().into()),
        _ => {
            let relation = *Relation::ALL.choose(dice).unwrap();
            Comparison { left: expr(dice, scope, 3), relation, right: expr(dice, scope, 1) }.into()
        }
    }
}

#[test]
fn a_printed_claim_reads_back_as_itself() {
    let dice = &mut Dice::seed_from_u64(1);
    for _ in 0..500 {
        let count = dice.random_range(0..4);
        let names: Vec<_> = NAMES.sample(dice, count).copied().collect();
        let mut binder = |place: usize| {
            let mut end = || {
                let limit = Limit { value: expr(dice, &names[..place], 1), strict: dice.random() };
                dice.random_bool(0.5).then_some(limit)
            };
            Binder { name: names[place].into(), lower: end(), upper: end(), integer: dice.random() }
        };
        let mut unknowns: Vec<_> = (0..count).map(&mut binder).collect();
        let binders = unknowns.split_off(dice.random_range(0..=count.min(1)));
        let mut conditions =
            if dice.random() { formula(dice, &names, 2).conjuncts() } else { Vec::new() };
        // No claim has a condition on its unknowns alone.
        let is_about = |c: &Formula, all: &[Binder]| all.iter().any(|b| c.mentions(&b.name));
        conditions
            .retain(|c| binders.is_empty() || is_about(c, &binders) || !is_about(c, &unknowns));
        let claim = Claim::new(unknowns, binders, conditions, formula(dice, &names, 2));
        let text = claim.to_string();
        match Claim::parse(&text) {
            Ok(read) => assert!(read == claim, "{text}\n{read}"),
            Err(error) => panic!("{text}\n{error}"),
        }
    }
}

/// A polynomial under nested sums, whose indices are named like its variables.
fn sums(dice: &mut Dice, depth: u32) -> Expr {
    let name = NAMES[..3].choose(dice).unwrap().to_string();
    if depth == 0 {
        return Expr::Name(name);
    }
    let body = Expr::Mul(sums(dice, depth - 1).into(), sums(dice, depth - 1).into());
    Expr::Sum(Bound { name, from: 1.into(), to: 2.into(), body }.into())
}

#[test]
fn substitution_agrees_with_evaluation() {
    let dice = &mut Dice::seed_from_u64(1);
    let point = [("x", 5.into()), ("x_", 7.into()), ("x__", 11.into())];
    for _ in 0..300 {
        let outer = sums(dice, 3);
        let values = [sums(dice, 1), sums(dice, 0)];
        let mut moved = point.clone();
        for (place, value) in values.iter().enumerate() {
            let Ok(Value::Exact(q)) = value.evaluate(&point, 64) else { panic!("{value}") };
            moved[place].1 = q;
        }
        let substituted = outer.substitute(&[("x", &values[0]), ("x_", &values[1])]);
        assert_eq!(substituted.evaluate(&point, 64), outer.evaluate(&moved, 64), "{substituted}");
    }
}
