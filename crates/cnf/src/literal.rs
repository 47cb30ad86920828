//! Variables and literals.

use std::fmt;
use std::ops::Not;

/// A Boolean variable, counted from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    /// The variable that DIMACS calls `index + 1`.
    #[inline]
    pub const fn new(index: usize) -> Self {
        debug_assert!(index < i32::MAX as usize);
        Self(index as u32)
    }

    /// Its position, from zero.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal that is true when this variable has `value`.
    #[inline]
    pub const fn lit(self, value: bool) -> Lit {
        Lit(2 * self.0 + !value as u32)
    }

    /// The literal x.
    #[inline]
    pub const fn positive(self) -> Lit {
        self.lit(true)
    }

    /// The literal ¬x.
    #[inline]
    pub const fn negative(self) -> Lit {
        self.lit(false)
    }

    /// Its number in DIMACS, from one.
    #[inline]
    pub const fn to_dimacs(self) -> i32 {
        self.0 as i32 + 1
    }
}

/// A variable or its negation. Literals are ordered by variable.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// The inverse of [`Lit::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The literal that DIMACS writes as `number`.
    ///
    /// # Panics
    /// If `number` is zero.
    #[inline]
    pub const fn from_dimacs(number: i32) -> Self {
        assert!(number != 0, "0 is not a literal");
        Var(number.unsigned_abs() - 1).lit(number > 0)
    }

    /// Twice its variable's index, plus one if it is negated.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its variable.
    #[inline]
    pub const fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    /// Whether it is a negated variable.
    #[inline]
    pub const fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether it is a plain variable.
    #[inline]
    pub const fn is_positive(self) -> bool {
        !self.is_negative()
    }

    /// Its signed number in DIMACS.
    #[inline]
    pub const fn to_dimacs(self) -> i32 {
        if self.is_negative() { -self.var().to_dimacs() } else { self.var().to_dimacs() }
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_dimacs().fmt(f)
    }
}

impl fmt::Debug for Lit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
