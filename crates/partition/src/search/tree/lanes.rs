//! Bit-sliced arithmetic: one bit, or one small number, for each of 512 lanes.
//!
//! All of it is inlined, so that it is compiled for the instruction set that `pulp` dispatches to.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not};

use pulp::Simd;

pub const LANES: usize = 64 * WORDS;
const WORDS: usize = 8;

/// One bit for each lane.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Row<S> {
    pub words: [u64; WORDS],
    simd: S,
}

macro_rules! bitwise {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $trait for Row<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                let ours = S::as_mut_simd_u64s(&mut self.words).0;
                for (ours, &theirs) in ours.iter_mut().zip(S::as_simd_u64s(&other.words).0) {
                    *ours = other.simd.$instruction(*ours, theirs);
                }
                self
            }
        }
    };
}

bitwise!(BitAnd, bitand, and_u64s);
bitwise!(BitOr, bitor, or_u64s);
bitwise!(BitXor, bitxor, xor_u64s);

impl<S: Simd> BitOrAssign for Row<S> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<S: Simd> Not for Row<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.filled(true)
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self { words: [0; WORDS], simd }
    }

    /// A row with `bit` in every lane.
    #[inline(always)]
    pub fn filled(self, bit: bool) -> Self {
        Self { words: [u64::from(bit).wrapping_neg(); WORDS], ..self }
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// `yes` in the lanes of this row, and `no` in the others.
    #[inline(always)]
    pub fn select(self, yes: Self, no: Self) -> Self {
        no ^ (self & (yes ^ no))
    }
}

/// Turns 64 rows into one word for each lane, or back. Lane j's word is [`word`]`(rows, j)`.
#[inline(always)]
pub fn transpose<S: Simd>(rows: &mut [Row<S>; 64]) {
    // Each round swaps the off-diagonal quarters of all square blocks of side 2·shift.
    let mut mask = u64::MAX;
    for shift in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << shift;
        for pair in 0..32 {
            let low = (pair & !(shift - 1)) + pair;
            let mut a = rows[low % 64];
            let mut b = rows[(low + shift) % 64];
            for i in 0..WORDS {
                let moved = ((a.words[i] >> shift) ^ b.words[i]) & mask;
                a.words[i] ^= moved << shift;
                b.words[i] ^= moved;
            }
            rows[low % 64] = a;
            rows[(low + shift) % 64] = b;
        }
    }
}

/// One lane's word in transposed rows.
#[inline(always)]
pub fn word<S>(rows: &mut [Row<S>; 64], lane: usize) -> &mut u64 {
    &mut rows[lane % 64].words[lane / 64 % WORDS]
}

/// A number for each lane, lowest bit first.
#[derive(Clone, Copy)]
pub struct Tally<S, const BITS: usize> {
    pub bits: [Row<S>; BITS],
    /// The lanes whose number no longer fits.
    pub overflow: Row<S>,
}

impl<S: Simd, const BITS: usize> Tally<S, BITS> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { bits: [Row::empty(simd); BITS], overflow: Row::empty(simd) }
    }

    /// Adds `addend`·2^`shift`. Only its lowest bit may lie beyond this tally's.
    #[inline(always)]
    pub fn add<const SHORT: usize>(&mut self, addend: [Row<S>; SHORT], shift: usize) {
        let mut carry = if shift < BITS { self.overflow.filled(false) } else { addend[0] };
        for i in 0..BITS {
            let own = self.bits[i];
            if i >= shift + SHORT {
                (self.bits[i], carry) = (own ^ carry, own & carry);
            } else if i >= shift {
                let half = own ^ addend[i - shift];
                (self.bits[i], carry) = (half ^ carry, half.select(carry, own));
            }
        }
        self.overflow |= carry;
    }

    /// The bits, with the largest number that fits in place of one that does not.
    #[inline(always)]
    pub fn saturated(mut self) -> [Row<S>; BITS] {
        for bit in &mut self.bits {
            *bit |= self.overflow;
        }
        self.bits
    }

    /// The lanes whose number is at least `threshold`, which is at most 2^`BITS`.
    #[inline(always)]
    pub fn at_least(&self, threshold: u64) -> Row<S> {
        let mut reached = self.overflow.filled(true);
        for (i, &bit) in self.bits.iter().chain([&self.overflow.filled(false)]).enumerate() {
            reached = if threshold >> i & 1 == 1 { reached & bit } else { reached | bit };
        }
        reached | self.overflow
    }
}
