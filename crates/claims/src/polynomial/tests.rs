use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Dice;

use crate::derivation::Derivation;
use crate::write::statement;
use orthant_checker::certificate::Certificate;
use orthant_checker::certificate::claim::Claim;
use orthant_expr::Case;
use orthant_numeric::budget::Budget;

/// Whether the method alone proves the claim. The checker must accept what it finds.
fn proves(text: &str) -> bool {
    const BITS: u32 = 64;
    let statement = statement(&Case::parse(text).unwrap());
    let goals = Derivation::new(&statement, None, BITS).unwrap().goals;
    let proofs = goals
        .iter()
        .map(|goal| super::prove(goal, &mut Budget::unlimited().with_steps(500_000_000).meter()));
    let Some(proofs) = proofs.collect::<Option<Vec<_>>>() else { return false };
    let claim =
        Claim { statement, witness: None, bits: BITS, steps: proofs.concat(), limits: Vec::new() };
    orthant_checker::verify(&Certificate::Claim(claim)).unwrap();
    true
}

/// With C for the constant: each claim is proved at its sharp value, and not just past it.
fn assert_sharp(claims: &[(&str, &str, &str)]) {
    for (claim, sharp, past) in claims {
        assert!(proves(&claim.replace('C', sharp)), "{claim}");
        assert!(!proves(&claim.replace('C', past)), "{claim}");
    }
}

#[test]
fn cones_settle_inequalities_that_are_tight_where_variables_agree() {
    assert_sharp(&[
        (
            "forall x, y, z >= 0: x^3 + y^3 + z^3 + C x*y*z >= x*y(x + y) + y*z(y + z) + z*x(z + x)",
            "3",
            "2.999",
        ),
        ("forall x, y: x^4 y^2 + x^2 y^4 + 1 >= C x^2 y^2", "3", "3.001"),
        (
            "forall x, y, z > 0 where x < y + z, y < z + x, z < x + y: x^2 + y^2 + z^2 < C(x*y + y*z + z*x)",
            "2",
            "1.999",
        ),
    ]);
}

#[test]
fn a_constraint_makes_the_goal_homogeneous() {
    assert_sharp(&[
        ("forall x, y, z > 0 where x + y + z = 1: (1/x - 1)(1/y - 1)(1/z - 1) >= C", "8", "8.001"),
        ("forall x, y, z > 0 where x*y*z = 1: x^2 + y^2 + z^2 >= C(x + y + z)", "1", "1.001"),
        ("forall x, y, z > 0 where x*y + y*z + z*x >= 3: x^3 + y^3 + z^3 >= C", "3", "3.001"),
    ]);
}

#[test]
fn radicals_are_squared_or_bounded() {
    assert_sharp(&[
        ("forall x, y, z > 0: C sqrt(x^2 + y^2 + z^2) >= x + y + z", "sqrt(3)", "1.732"),
        (
            "forall x, y, z > 0 where x + y + z = 3: sqrt(x + 3) + sqrt(y + 3) + sqrt(z + 3) <= C",
            "6",
            "5.999",
        ),
        ("forall x, y > 0: x/sqrt(x^2 + 3y^2) + y/sqrt(y^2 + 3x^2) >= C", "1", "1.001"),
    ]);
}

#[test]
fn sums_of_squares_may_vanish_at_irrational_points() {
    assert_sharp(&[
        ("forall x, y: x^4 + y^4 + C >= 4x^2 + 6y^2", "13", "12.999"),
        ("forall x, y, u, v where x^2 + y^2 = 2, u^2 + v^2 <= 2: x*u + y*v <= C", "2", "1.999"),
        ("forall b, c, x where x^2 + b*x + c = 0: b^2 >= C c", "4", "4.001"),
    ]);
}

#[test]
fn random_sums_of_squares_are_found() {
    let dice = &mut Dice::seed_from_u64(1);
    for _ in 0..10 {
        let mut square = || {
            let terms = ["1", "x", "y", "x^2", "x*y", "y^2"]
                .map(|m| format!("{}*{m}", dice.random_range(-2..=2)));
            format!("({})^2", terms.join(" + "))
        };
        let squares: Vec<_> = (0..7).map(|_| square()).collect();
        // The sum is not negative part by part, so it must be multiplied out.
        let claim = format!("forall x, y: {} + (x + 1)^2 >= x^2 + 2x + 1", squares.join(" + "));
        assert!(proves(&claim), "{claim}");
    }
}
