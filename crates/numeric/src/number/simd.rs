//! Run-time choice of the instruction set.

/// Runs an `#[inline(always)]` closure on the best instruction set. The bound makes it `FnOnce`:
/// any other kind is called through a shim that is compiled for the baseline.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}
