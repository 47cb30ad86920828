use super::*;

/// Monte Carlo is needed only where the variables all interact, so a chain can test it.
fn chain(vars: usize, own: &[(u32, f64)], link: f64) -> Model {
    let mut theta = serde_json::Map::new();
    for var in 1..=vars {
        theta.extend(own.iter().map(|(power, c)| (format!("x{var}^{power}"), (*c).into())));
        theta.extend((var > 1).then(|| (format!("x{}*x{var}", var - 1), link.into())));
    }
    let stored = serde_json::json!({ "version": 1, "n": vars, "degree": 3, "theta": theta });
    serde_json::from_value(stored).unwrap()
}

#[test]
fn monte_carlo_agrees_with_cubature() {
    let budget = Budget::unlimited();
    // One narrow mode, and two modes of unequal mass.
    for model in [chain(5, &[(2, -9.0), (3, 1.0)], 8.0), chain(5, &[(3, 0.1)], 1.5)] {
        let particles = model.particles(&budget).unwrap();
        let first = orthant_numeric::poly::Monomial::power(0, 1);
        let square = &first * &first;
        let truth = model.member().moments([first.clone(), square.clone()], 12, &budget).unwrap();
        assert!(particles.std_error < 0.05);
        assert!((particles.log_z - truth.log_z.approximate()).abs() < 4.0 * particles.std_error);

        let mut draws = vec![0.0; 5 * 4000];
        particles.fill(model.exponent(), &mut Xoshiro256PlusPlus::seed_from_u64(1), &mut draws);
        let moment = |k| draws.iter().step_by(5).map(|z| z.powi(k)).sum::<f64>() / 4000.0;
        let size = truth.get(&square).approximate();
        assert!((moment(1) - truth.get(&first).approximate()).abs() < 0.1 * size.sqrt());
        assert!((moment(2) - size).abs() < 0.1 * size);
    }
}

#[test]
fn monte_carlo_gives_no_mass_for_a_density_with_a_hidden_peak() {
    // The particles settle around 0, but nearly all the mass is near 12 in each variable.
    let model = chain(2, &[(2, -100.0), (3, 21.0)], 0.1);
    assert!(matches!(model.particles(&Budget::unlimited()), Err(ModelError::OutOfReach)));
}

/// Moves that are tuned on the particles that they move lose mass at every stage: here 0.2 in log Z.
#[test]
fn monte_carlo_finds_the_mass_of_a_narrow_gaussian() {
    // Each variable has the mass √(π/1000), which the base measure changes by under a millionth.
    let model = chain(8, &[(2, -1000.0)], 0.0);
    let truth = 4.0 * (std::f64::consts::PI / 1000.0).ln();
    let &Particles { log_z, std_error, .. } = model.particles(&Budget::unlimited()).unwrap();
    assert!(std_error < 0.06 && (log_z - truth).abs() < 3.0 * std_error, "{log_z} ± {std_error}");
}
