//! The sums of a plan's products over rows, one row to a SIMD lane.

use pulp::{Arch, Simd, WithSimd};

use super::plan::{Plan, Tile};
use crate::frame::Frame;

/// The vectors in one entry of the table. Not a power of two, to spread entries over the cache.
const VECTORS: usize = 12;

/// Sums each of the plan's moments over `rows`.
pub(super) fn sum_moments(plan: &Plan, frame: &Frame, rows: &[f64]) -> Vec<f64> {
    Arch::new().dispatch(Job { plan, frame, rows })
}

struct Job<'a> {
    plan: &'a Plan,
    frame: &'a Frame,
    rows: &'a [f64],
}

impl WithSimd for Job<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f64> {
        let Self { plan, frame, rows } = self;
        let zero = simd.splat_f64s(0.0);
        let stride = VECTORS * S::F64_LANES;
        let size = |tile: &Tile| tile.left.len() * tile.right.len();
        let mut table = vec![[zero; VECTORS]; plan.table.len()];
        let mut sums = vec![zero; plan.tiles.iter().map(size).sum()];
        for block in rows.chunks(stride * plan.vars) {
            plan.evaluate(frame, block, bytemuck::cast_slice_mut(table.as_flattened_mut()), stride);
            let mut rest = &mut sums[..];
            for tile in &plan.tiles {
                let sums = rest.split_off_mut(..size(tile)).expect("every tile has its sums");
                match tile.left.len() {
                    1 => add_any_width::<S, 1>(simd, &table, tile, sums),
                    2 => add_any_width::<S, 2>(simd, &table, tile, sums),
                    3 => add_any_width::<S, 3>(simd, &table, tile, sums),
                    4 => add_any_width::<S, 4>(simd, &table, tile, sums),
                    5 => add_any_width::<S, 5>(simd, &table, tile, sums),
                    _ => add_any_width::<S, 6>(simd, &table, tile, sums),
                }
            }
        }
        let mut totals = Vec::with_capacity(sums.len());
        for sum in sums {
            totals.push(simd.reduce_sum_f64s(sum));
        }
        totals
    }
}

#[inline(always)]
fn add_any_width<S: Simd, const LEFT: usize>(
    simd: S,
    table: &[[S::f64s; VECTORS]],
    tile: &Tile,
    sums: &mut [S::f64s],
) {
    match tile.right.len() {
        1 => add_tile::<S, LEFT, 1>(simd, table, tile, sums),
        2 => add_tile::<S, LEFT, 2>(simd, table, tile, sums),
        3 => add_tile::<S, LEFT, 3>(simd, table, tile, sums),
        _ => add_tile::<S, LEFT, 4>(simd, table, tile, sums),
    }
}

// Closures and iterator adapters could be compiled apart from the caller's instruction set.
#[inline(always)]
fn add_tile<S: Simd, const LEFT: usize, const RIGHT: usize>(
    simd: S,
    table: &[[S::f64s; VECTORS]],
    tile: &Tile,
    sums: &mut [S::f64s],
) {
    let mut left = [&table[0]; LEFT];
    let mut right = [&table[0]; RIGHT];
    for a in 0..LEFT {
        left[a] = &table[tile.left[a]];
    }
    for b in 0..RIGHT {
        right[b] = &table[tile.right[b]];
    }
    let mut partial = [[simd.splat_f64s(0.0); RIGHT]; LEFT];
    for k in 0..VECTORS {
        for a in 0..LEFT {
            for b in 0..RIGHT {
                partial[a][b] = simd.mul_add_e_f64s(left[a][k], right[b][k], partial[a][b]);
            }
        }
    }
    let sums = &mut sums[..LEFT * RIGHT];
    for a in 0..LEFT {
        for b in 0..RIGHT {
            sums[a * RIGHT + b] = simd.add_f64s(sums[a * RIGHT + b], partial[a][b]);
        }
    }
}
