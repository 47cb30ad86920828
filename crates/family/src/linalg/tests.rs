use ndarray::array;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use orthant_numeric::budget::Budget;
use orthant_numeric::number::{Enclosure, Interval, Rational};

fn hilbert(i: usize, j: usize) -> Rational {
    Rational::from_unsigneds(1, i + j + 1)
}

fn enclose(order: usize, bits: u64, entry: impl Fn(usize, usize) -> Rational + Sync) -> Symmetric {
    Symmetric::from_fn(order, &Budget::unlimited(), |i, j| Enclosure::exact(entry(i, j), bits))
        .unwrap()
}

fn holds(interval: Interval, value: &Rational) -> bool {
    interval.lo() <= *value && interval.hi() >= *value
}

/// The eigenvalues in ascending order, by Jacobi's rotations, which share nothing with the code
/// under test.
pub(crate) fn eigenvalues(mut matrix: Matrix) -> Vec<f64> {
    let order = matrix.nrows();
    for (_sweep, p, q) in ndarray::indices((10, order, order)) {
        if p >= q || matrix[(p, q)].abs() < 1e-20 * (matrix[(p, p)] * matrix[(q, q)]).abs().sqrt() {
            continue;
        }
        let tangent = 2.0 * matrix[(p, q)] / (matrix[(p, p)] - matrix[(q, q)]);
        let (sin, cos) = (tangent.atan() / 2.0).sin_cos();
        let rotate = |a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
        for k in 0..order {
            (matrix[(p, k)], matrix[(q, k)]) = rotate(matrix[(p, k)], matrix[(q, k)]);
        }
        for k in 0..order {
            (matrix[(k, p)], matrix[(k, q)]) = rotate(matrix[(k, p)], matrix[(k, q)]);
        }
    }
    let mut values = matrix.diag().to_vec();
    values.sort_by(f64::total_cmp);
    values
}

/// The largest value of wᵀ·`top`·w / wᵀ·`bottom`·w.
pub(crate) fn largest_ratio(top: Matrix, bottom: Matrix) -> f64 {
    let factor = Cholesky::new(bottom).unwrap();
    let whitened = factor.solve_lower(factor.solve_lower(top).reversed_axes());
    eigenvalues(whitened).pop().unwrap()
}

#[test]
fn systems_of_every_size_are_solved() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for order in [1, 2, 9, 17, 150] {
        let root = Matrix::from_shape_fn((order, order), |_| rng.random_range(-1.0..1.0));
        let matrix = root.dot(&root.t()) + Matrix::eye(order);
        let solution = Matrix::from_shape_fn((order, 3), |_| rng.random_range(-1.0..1.0));
        let right = matrix.dot(&solution);
        let factored = Factored::new(matrix).unwrap();
        let vector_error = factored.solve_vector(right.column(0)) - solution.column(0);
        let matrix_error = factored.solve(right) - solution;
        assert!(vector_error.iter().chain(&matrix_error).all(|error| error.abs() < 1e-11));
    }
}

#[test]
fn the_largest_eigenvalue_is_tight_at_any_scale_and_sign() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for order in 1..12 {
        for (scale, diagonal) in [(1.0, 0.0), (1e200, 0.0), (1e-100, -20.0), (1.0, 1e9)] {
            let half = Matrix::from_shape_fn((order, order), |_| rng.random_range(-1.0..1.0));
            let matrix = &half + &half.t() + Matrix::eye(order) * diagonal;
            let expected = scale * eigenvalues(matrix.clone())[order - 1];
            let largest = BallMatrix::point(matrix * scale).largest_eigenvalue();
            let slack = 1e-12 * scale * (1.0 + f64::abs(diagonal));
            assert!(largest.width() < slack && largest.widen(slack).contains(expected));
        }
    }
}

#[test]
fn a_long_product_that_cancels_is_enclosed() {
    // The sums are longer than the blocks that the library cuts them into.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut random = |_| rng.random_range(-1.0..1.0) * 2f64.powi(rng.random_range(-30..30));
    let a = Matrix::from_shape_fn((2, 700), &mut random);
    let b = Matrix::from_shape_fn((700, 2), &mut random);
    let product = BallMatrix::point(a.clone()).times(&BallMatrix::point(b.clone()));
    let exact = |x: f64| Rational::try_from(x).unwrap();
    for (i, j) in ndarray::indices((2, 2)) {
        let sum = (0..700).map(|k| exact(a[(i, k)]) * exact(b[(k, j)])).sum();
        assert!(holds(product.get(i, j), &sum));
    }
}

#[test]
fn products_contain_the_exact_product_of_any_members() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for scale in [1.0, 1e-170, 1e100] {
        let mut random = |radius: f64| {
            let mid = Matrix::from_shape_fn((9, 9), |_| rng.random_range(-scale..scale));
            BallMatrix::from_fn(9, 9, |i, j| Interval::point(mid[(i, j)]).widen(radius * scale))
        };
        for (a, b) in [(random(0.0), random(0.0)), (random(1e-3), random(1e-5))] {
            let member = |ball: &BallMatrix, i, j| {
                let exact = |x: f64| Rational::try_from(x).unwrap();
                let (mid, radius) = (ball.mid[(i, j)], ball.radius[(i, j)]);
                exact(mid) + exact(radius.copysign(mid))
            };
            let product = a.times(&b);
            for (i, j) in (0..81).map(|at| (at / 9, at % 9)) {
                let exact = (0..9).map(|k| member(&a, i, k) * member(&b, k, j)).sum();
                assert!(holds(product.get(i, j), &exact));
            }
        }
    }
}

#[test]
fn a_repeated_largest_eigenvalue_is_enclosed_tightly() {
    // 3I − uuᵀ/7 has the eigenvalue 3 on the whole complement of u.
    let entry = |i, j| Rational::from(3 * u8::from(i == j)) - Rational::from_unsigneds(i * j, 7);
    let largest = enclose(12, 64, entry).to_ball().largest_eigenvalue();
    assert!(largest.contains(3.0) && largest.width() < 1e-11, "{largest:?}");
}

#[test]
fn the_radius_of_the_entries_reaches_the_eigenvalue() {
    let largest = BallMatrix::from_fn(4, 4, |_, _| Interval::new(0.5, 1.5)).largest_eigenvalue();
    assert!(largest.contains(2.0) && largest.contains(6.0));
    let unknown = BallMatrix::from_fn(2, 2, |_, _| Interval::WHOLE).largest_eigenvalue();
    assert_eq!(unknown, Interval::WHOLE);
}

#[test]
fn hilbert_matrices_are_inverted_as_exact_elimination_does() {
    let budget = Budget::unlimited();
    for (order, bits, precision, width) in
        [(4, 53, Precision::Floats, 1e-9), (16, 160, Precision::Full, 1e-12)]
    {
        let matrix = enclose(order, bits, hilbert);
        let whitening = Whitening::new(&matrix, precision, &budget).unwrap().unwrap();
        let (inverse, twice) = (whitening.inverse(), whitening.sandwich(&matrix, &budget).unwrap());
        let row = |i| (0..order).map(|j| hilbert(i, j)).chain([u8::from(i == 1).into()]).collect();
        let rows: Vec<_> = (0..order).map(row).collect();
        for (i, exact) in solve_exactly(&rows, &budget).unwrap().unwrap().iter().enumerate() {
            assert!(holds(inverse.get(i, 1), exact) && holds(twice.get(i, 1), exact));
            assert!(inverse.get(i, 1).width() < width * inverse.get(i, 1).magnitude());
        }
        assert!(whitening.largest_ratio(&matrix, &budget).unwrap().contains(1.0));
    }
}

#[test]
fn what_is_not_shown_positive_definite_is_refused() {
    let budget = Budget::unlimited();
    let rank_one = |i, j| Rational::from_unsigneds((i + 1) * (j + 1), 3usize);
    for precision in [Precision::Floats, Precision::Full] {
        assert!(Whitening::new(&enclose(3, 100, rank_one), precision, &budget).unwrap().is_none());
        assert!(Whitening::new(&enclose(16, 53, hilbert), precision, &budget).unwrap().is_none());
    }
    let rows: Vec<_> = (0..2).map(|i| (0..3).map(|j| rank_one(i, j)).collect()).collect();
    assert_eq!(solve_exactly(&rows, &budget), Ok(None));
}

#[test]
fn the_condition_number_ignores_the_scale_of_rows() {
    let matrix = array![[1e20, 0.5], [0.5, 1e-20]];
    let factored = Factored::new(matrix).unwrap();
    assert!((factored.condition() - 3.0).abs() < 0.5);
    assert!((factored.solve_vector(array![1e20, 0.5].view())[0] - 1.0).abs() < 1e-14);
    assert!(Factored::new(array![[0.0, 0.0], [0.0, 1.0]]).is_none());
}

#[test]
fn exact_solutions_are_found_and_singular_systems_refused() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for order in (1..8).cycle().take(70) {
        let mut random =
            || Rational::from_signeds(rng.random_range(-99..99), rng.random_range(1..i64::MAX));
        let solution: Vec<_> = (0..order).map(|_| random()).collect();
        let augment = |row: &Vec<Rational>| {
            let right = row.iter().zip(&solution).map(|(a, x)| a * x).sum();
            [&row[..], &[right]].concat()
        };
        let solve = |matrix: &[Vec<Rational>]| {
            solve_exactly(&matrix.iter().map(augment).collect::<Vec<_>>(), &Budget::unlimited())
        };
        let mut matrix: Vec<Vec<_>> =
            (0..order).map(|_| (0..order).map(|_| random()).collect()).collect();
        matrix[0][0] = u8::from(order == 1).into();
        assert_eq!(solve(&matrix), Ok(Some(solution.clone())));
        matrix[0] = (0..order).map(|j| matrix[1..].iter().map(|row| &row[j]).sum()).collect();
        assert_eq!(solve(&matrix), Ok(None));
    }
}

#[test]
fn a_prime_that_divides_the_determinant_is_passed_over() {
    let first_prime = (1u64 << 56) + 81;
    let rows = [vec![Rational::from(first_prime), Rational::from(1)]];
    let solution = solve_exactly(&rows, &Budget::unlimited());
    assert_eq!(solution, Ok(Some(vec![Rational::from_unsigneds(1, first_prime)])));
}
