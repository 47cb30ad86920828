use super::*;
use crate::basis::monomials;
use crate::linalg::symmetric;
use crate::linalg::tests::eigenvalues;
use orthant_checker as checker;
use orthant_checker::certificate::norm::Norm;
use orthant_numeric::number::parse_rational;
use orthant_numeric::poly::{Monomial, Polynomial};

fn sharp(vars: u64, degree: u32) -> SharpConstant {
    SharpConstant::new(vars, degree, &Budget::unlimited()).unwrap()
}

#[test]
fn agrees_with_the_whole_gram_matrix() {
    for (vars, degree) in [(1, 0), (1, 6), (2, 5), (3, 4), (4, 3), (5, 2), (2, 7)] {
        let all = monomials(vars, degree);
        let mean = |(_, k): (usize, u32)| f64::from(1 - k % 2) / f64::from(k + 1);
        let entry = |a: usize, b: usize| (&all[a] * &all[b]).powers().map(mean).product::<f64>();
        let gram = symmetric(all.len(), entry);
        let least = eigenvalues(gram)[0];
        let constant = sharp(vars as u64, degree).value().approximate();
        assert!((constant * least - 1.0).abs() < 1e-9, "n = {vars}, d = {degree}");
    }
}

#[test]
fn the_extremal_polynomial_attains_the_constant() {
    let constant = sharp(3, 5);
    let extremal = constant.extremal();
    let coefficient = |monomial: &Monomial| {
        let mut exponents: Vec<_> = monomial.powers().map(|(_, k)| k).collect();
        exponents.sort_by(|a, b| b.cmp(a));
        let (orbit, value) = extremal.iter().find(|(orbit, _)| orbit.exponents() == exponents)?;
        (0..orbit.odd()).all(|var| monomial.exponent(var) % 2 == 1).then(|| value.clone())
    };
    let terms = monomials(3, 5).into_iter().filter_map(|m| coefficient(&m).map(|value| (m, value)));
    let f: Polynomial = terms.collect();
    assert!(constant.value().contains(&(f.monomial_norm_squared() / f.l2_norm_squared())));
}

#[test]
fn has_25_digits_and_a_valid_certificate_at_any_size() {
    for (vars, degree) in [(1, 0), (1, 1), (1, 40), (2, 2), (8, 7), (1_000_000, 7), (u64::MAX, 9)] {
        let constant = sharp(vars, degree);
        let (lo, hi) = constant.decimals().ends().unwrap();
        assert!((&hi - lo) / hi < parse_rational("1e-25").unwrap());
        checker::verify(&constant.certificate()).unwrap();
    }
}

#[test]
fn limits_are_refused_and_budgets_kept() {
    let refusal = |vars, degree, budget: Budget| SharpConstant::new(vars, degree, &budget).err();
    assert_eq!(refusal(0, 3, Budget::unlimited()), Some(NormError::NoVariables));
    assert_eq!(refusal(1000, 29, Budget::unlimited()), Some(NormError::TooLarge));
    assert_eq!(refusal(1, u32::MAX, Budget::unlimited()), Some(NormError::TooLarge));
    assert_eq!(refusal(8, 7, Budget::unlimited().with_steps(99)), Some(Limit::Steps.into()));
}

#[test]
fn the_checker_rejects_near_misses_for_the_right_reason() {
    let Certificate::Norm(valid) = sharp(3, 5).certificate() else { unreachable!() };
    type Change = fn(&mut Norm);
    let near_misses: [(Change, &str); 22] = [
        (|norm| norm.sharp.hi = norm.sharp.lo.clone(), "exceeds the upper bound"),
        (|norm| norm.sharp.lo = norm.sharp.hi.clone(), "above the lower bound"),
        (|norm| norm.sharp.hi = "1e30".into(), "the lemma's constant"),
        (|norm| norm.variables = 4, "is missing"),
        (|norm| norm.variables = 2, "not an orbit"),
        (|norm| norm.variables = 0, "outside the limits"),
        (|norm| norm.degree = 6, "is missing"),
        (|norm| norm.degree = 4, "not an orbit"),
        (|norm| norm.degree = 101, "outside the limits"),
        (|norm| norm.vector.resize(20_001, norm.vector[0].clone()), "outside the limits"),
        (|norm| norm.vector.retain(|entry| !entry.exponents.is_empty()), "[] is missing"),
        (|norm| norm.vector[0].value.insert(0, '-'), "not a positive integer"),
        (|norm| norm.vector[0].value = "3/2".into(), "not a positive integer"),
        (|norm| norm.vector[0].value = "1p16384".into(), "too large"),
        (|norm| norm.vector[0].exponents = vec![u32::MAX, 2], "not an orbit"),
        (|norm| norm.vector.clear(), "is missing"),
        (|norm| norm.vector.retain(|entry| entry.exponents != [3, 2]), "is missing"),
        (|norm| norm.vector.push(norm.vector[0].clone()), "repeated"),
        (|norm| norm.vector[0].value = "0".into(), "not a positive integer"),
        (|norm| norm.vector[0].exponents = vec![1, 2], "not an orbit"),
        (|norm| norm.vector[0].exponents = vec![1, 0], "not an orbit"),
        (|norm| norm.vector.last_mut().unwrap().value.push('0'), "exceeds the upper bound"),
    ];
    for (change, reason) in near_misses {
        let mut norm = valid.clone();
        change(&mut norm);
        let refusal = checker::verify(&Certificate::Norm(norm)).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}, not {reason}");
    }
}
