use quickcheck::{Arbitrary, Gen};

use super::*;
use crate::budget::{Budget, Limit};
use crate::number::Rational;

impl Arbitrary for Polynomial {
    fn arbitrary(g: &mut Gen) -> Self {
        let term = |g: &mut Gen| {
            let exponents = [(); 3].map(|()| u32::from(u8::arbitrary(g)) % 6);
            let size = Rational::from_signeds(i8::arbitrary(g), 1 + i8::arbitrary(g).rem_euclid(4));
            (Monomial::from_exponents(&exponents), size)
        };
        (0..u8::arbitrary(g) % 6).map(|_| term(g)).collect()
    }
}

fn for_all<T: Arbitrary>(property: impl Fn(T)) {
    let mut g = Gen::from_size_and_seed(10, 1);
    (0..100).for_each(|_| property(T::arbitrary(&mut g)));
}

/// E f, from E x^k = 1/(k+1) for even k.
fn mean(f: &Polynomial) -> Rational {
    let even = f.terms().filter(|(monomial, _)| monomial.powers().all(|(_, k)| k % 2 == 0));
    even.map(|(m, c)| m.powers().fold(c.clone(), |c, (_, k)| c / Rational::from(k + 1))).sum()
}

#[test]
fn ring_laws() {
    for_all(|(a, b, c): (Polynomial, Polynomial, Polynomial)| {
        assert_eq!(&a + &b, &b + &a);
        assert_eq!(&a * &b, &b * &a);
        assert_eq!((&a + &b) + &c, &a + (&b + &c));
        assert_eq!((&a * &b) * &c, &a * (&b * &c));
        assert_eq!(&a * (&b + &c), &a * &b + &a * &c);
        assert_eq!(&a * Polynomial::constant(1), a);
        assert!((&a + -&a).is_zero());
        assert_eq!(&a - &b + &b, a);
    });
}

#[test]
fn evaluation_and_derivatives_respect_products() {
    let point = [(1, 2), (-3, 1), (5, 7)].map(|(p, q)| Rational::from_signeds(p, q));
    for_all(|(a, b): (Polynomial, Polynomial)| {
        assert_eq!((&a * &b).evaluate(&point), a.evaluate(&point) * b.evaluate(&point));
        assert_eq!((&a * &b).derivative(1), a.derivative(1) * &b + &a * b.derivative(1));
    });
}

#[test]
fn parseval() {
    for_all(|f: Polynomial| assert_eq!(f.l2_norm_squared(), mean(&f.pow(2))));
}

#[test]
fn legendre_polynomials_are_the_unit_vectors_of_their_basis() {
    assert_eq!(legendre(3).to_string(), "-3/2*x1 + 5/2*x1^3");
    for k in [0, 1, 2, 7, 60] {
        assert_eq!(legendre(k).to_legendre(), Polynomial::variable(0).pow(k));
    }
}

#[test]
fn a_change_of_basis_that_explodes_meets_the_budget() {
    let wide = Polynomial::term(Monomial::from_exponents(&[2; 100]), 1);
    let budget = Budget::unlimited().with_memory(1 << 20);
    assert_eq!(wide.l2_norm_squared_within(&budget), Err(Limit::Memory));
}

#[test]
fn monomials_are_spelled_and_ordered() {
    let names = ["1", "x1", "x2", "x10", "x1^2", "x1*x2", "x2^2", "x1^2*x3"];
    let monomials = names.map(|name| name.parse::<Monomial>().unwrap());
    assert!(monomials.is_sorted());
    assert_eq!(monomials.clone().map(|monomial| monomial.to_string()), names);
    assert_eq!("x3 * x1**1*x1".parse(), Ok(monomials[7].clone()));
    for bad in ["", "x", "x0", "y1", "2*x1", "x1^-1", "x1^4294967295*x1", "x99999999999"] {
        assert!(bad.parse::<Monomial>().is_err(), "{bad}");
    }
}

#[test]
fn json_round_trips_and_refuses_what_is_not_exact() {
    let read = |text: &str| serde_json::from_str::<Polynomial>(text);
    for_all(|f: Polynomial| assert_eq!(read(&serde_json::to_string(&f).unwrap()).unwrap(), f));
    assert_eq!(read(r#"{"x1": 0.1, "1": -2}"#).unwrap().to_string(), "-2 + 1/10*x1");
    let bad = [r#"{"x1*x2":1,"x2*x1":1}"#, r#"{"x1":null}"#, r#"{"x1":123456789012345678901}"#];
    assert!(bad.iter().all(|text| read(text).is_err()));
}
