//! One `f32` in each lane of a few of the widest vectors that the processor has.
//!
//! All of it is inlined, so that it is compiled for the instruction set that `pulp` dispatches to.
//! Every operation is rounded as IEEE 754 says, so a lane's result is the same on every processor.

use std::ops::{Add, Div, Mul, Sub};

use pulp::{Simd, bytemuck};

/// While one vector waits for a result, the processor works on the others.
const VECTORS: usize = 2;

/// An array with `$value` at each `$i`. A closure might not be inlined.
macro_rules! each {
    ($i:ident => $value:expr) => {{
        let mut all = [{
            let $i = 0;
            $value
        }; VECTORS];
        for $i in 1..VECTORS {
            all[$i] = $value;
        }
        all
    }};
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Floats<S: Simd> {
    values: [S::f32s; VECTORS],
    simd: S,
}

/// The lanes in which a comparison holds.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>([S::m32s; VECTORS]);

macro_rules! lanewise {
    ($self:ident.$instruction:ident($other:ident)) => {{
        let other = $other.spread($self.simd);
        each!(i => $self.simd.$instruction($self.values[i], other[i]))
    }};
}

macro_rules! arithmetic {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd, Other: Operand<S>> $trait<Other> for Floats<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Other) -> Self {
                Self { values: lanewise!(self.$instruction(other)), ..self }
            }
        }
    };
}

arithmetic!(Add, add, add_f32s);
arithmetic!(Sub, sub, sub_f32s);
arithmetic!(Mul, mul, mul_f32s);
arithmetic!(Div, div, div_f32s);

/// [`Floats`], or one number for all the lanes.
pub trait Operand<S: Simd> {
    fn spread(self, simd: S) -> [S::f32s; VECTORS];
}

impl<S: Simd> Operand<S> for Floats<S> {
    #[inline(always)]
    fn spread(self, _: S) -> [S::f32s; VECTORS] {
        self.values
    }
}

impl<S: Simd> Operand<S> for f32 {
    #[inline(always)]
    fn spread(self, simd: S) -> [S::f32s; VECTORS] {
        [simd.splat_f32s(self); VECTORS]
    }
}

impl<S: Simd> Floats<S> {
    pub const LANES: usize = VECTORS * size_of::<S::f32s>() / size_of::<f32>();

    #[inline(always)]
    pub fn new(simd: S, value: f32) -> Self {
        Self { values: value.spread(simd), simd }
    }

    #[inline(always)]
    pub fn lanes(&self) -> &[f32] {
        bytemuck::cast_slice(&self.values)
    }

    #[inline(always)]
    pub fn max(self, other: impl Operand<S>) -> Self {
        Self { values: lanewise!(self.max_f32s(other)), ..self }
    }

    #[inline(always)]
    pub fn equals(self, other: impl Operand<S>) -> Mask<S> {
        Mask(lanewise!(self.equal_f32s(other)))
    }

    #[inline(always)]
    pub fn exceeds(self, other: impl Operand<S>) -> Mask<S> {
        Mask(lanewise!(self.greater_than_f32s(other)))
    }

    /// These values, with `other` in their place in the lanes of `mask`.
    #[inline(always)]
    pub fn except(self, mask: Mask<S>, other: impl Operand<S>) -> Self {
        let Self { values, simd } = self;
        let other = other.spread(simd);
        Self { values: each!(i => simd.select_f32s(mask.0[i], other[i], values[i])), simd }
    }
}

/// One word of 32 bits in each lane.
#[derive(Clone, Copy)]
pub struct Words<S: Simd> {
    words: [S::u32s; VECTORS],
    simd: S,
}

impl<S: Simd> Words<S> {
    /// Lanes beyond the last word are zero.
    #[inline(always)]
    pub fn new(simd: S, each: impl Iterator<Item = u32>) -> Self {
        let mut words = [simd.splat_u32s(0); VECTORS];
        let lanes: &mut [u32] = bytemuck::cast_slice_mut(&mut words);
        lanes.iter_mut().zip(each).for_each(|(lane, word)| *lane = word);
        Self { words, simd }
    }

    #[inline(always)]
    pub fn has_bit(self, place: usize) -> Mask<S> {
        let Self { words, simd } = self;
        let bit = simd.splat_u32s(1 << place);
        Mask(each!(i => simd.equal_u32s(simd.and_u32s(words[i], bit), bit)))
    }
}
