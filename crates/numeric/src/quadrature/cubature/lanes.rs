//! Loops over a few dozen numbers, written a vector at a time.
//!
//! Left to itself, the compiler takes four vectors at a time and does the rest one by one.

pub(super) const LANES: usize = 8;

/// In a loop over vectors, keeps the compiler from vectorising across them instead.
#[inline(always)]
pub(super) fn one_vector_at_a_time() {
    std::hint::black_box(());
}

/// Joins `term` over the pairs of two slices of one length.
#[inline(always)]
pub(super) fn fold_pairs<A, B, T: Clone>(
    (a, b): (&[A], &[B]),
    zero: T,
    term: impl Fn(&A, &B) -> T,
    join: impl Fn(&T, &T) -> T,
) -> T {
    let mut lanes: [T; LANES] = std::array::from_fn(|_| zero.clone());
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] = join(&lanes[lane], &term(&a[lane], &b[lane]));
        }
    }
    let mut total = zero;
    for (a, b) in a_rest.iter().zip(b_rest) {
        total = join(&total, &term(a, b));
    }
    for lane in &lanes {
        total = join(&total, lane);
    }
    total
}

/// Replaces each of `targets` by `new` of it and its counterpart in `others`, which may be longer.
#[inline(always)]
pub(super) fn update<A: Clone, B>(targets: &mut [A], others: &[B], new: impl Fn(&A, &B) -> A) {
    let (others, others_rest) = others[..targets.len()].as_chunks::<LANES>();
    let (targets, targets_rest) = targets.as_chunks_mut::<LANES>();
    for (a, b) in targets.iter_mut().zip(others) {
        let mut lanes = a.clone();
        for lane in 0..LANES {
            lanes[lane] = new(&a[lane], &b[lane]);
        }
        *a = lanes;
        one_vector_at_a_time();
    }
    for (a, b) in targets_rest.iter_mut().zip(others_rest) {
        *a = new(a, b);
    }
}
