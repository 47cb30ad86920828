//! Small square matrices of floats, for the solver of semidefinite programs.

use std::ops::{Index, IndexMut};

/// The rows, one after the other.
#[derive(Clone)]
pub struct Matrix {
    size: usize,
    entries: Vec<f64>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Adds `weight` times `other` to `vector`.
pub fn add_multiple(vector: &mut [f64], weight: f64, other: &[f64]) {
    for (own, other) in vector.iter_mut().zip(other) {
        *own += weight * other;
    }
}

impl Matrix {
    /// A multiple of the identity.
    pub fn scalar(size: usize, value: f64) -> Self {
        let mut entries = vec![0.0; size * size];
        entries.iter_mut().step_by(size + 1).for_each(|entry| *entry = value);
        Self { size, entries }
    }

    pub fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    /// `self` + `weight` · `other`.
    pub fn plus(mut self, weight: f64, other: &Self) -> Self {
        add_multiple(&mut self.entries, weight, &other.entries);
        self
    }

    pub fn scaled(&self, weight: f64) -> Self {
        Self::scalar(self.size, 0.0).plus(weight, self)
    }

    /// The sum of the products of corresponding entries.
    pub fn inner(&self, other: &Self) -> f64 {
        dot(&self.entries, &other.entries)
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::scalar(self.size, 0.0);
        for i in 0..self.size {
            for k in 0..self.size {
                add_multiple(&mut product[i], self[i][k], &other[k]);
            }
        }
        product
    }

    /// The mean of the matrix and its transpose.
    pub fn symmetrised(mut self) -> Self {
        for i in 0..self.size {
            for j in 0..i {
                self[i][j] = (self[i][j] + self[j][i]) / 2.0;
                self[j][i] = self[i][j];
            }
        }
        self
    }

    /// The lower triangular L with LLᵀ = `self`, if that is positive definite. Reads only the lower half.
    pub fn cholesky(&self) -> Option<Cholesky> {
        let mut lower = Self::scalar(self.size, 0.0);
        for i in 0..self.size {
            for j in 0..=i {
                let rest = self[i][j] - dot(&lower[i][..j], &lower[j][..j]);
                lower[i][j] =
                    if j < i { rest / lower[j][j] } else { (rest > 0.0).then(|| rest.sqrt())? };
            }
        }
        Some(Cholesky(lower))
    }

    /// Vectors that span the range of a positive semidefinite matrix, up to pivots below `tolerance`. Each
    /// is 1 at its own pivot and 0 at the others, so the entries are rational if the range is.
    pub fn range(&self, tolerance: f64) -> Vec<Vec<f64>> {
        let mut rest = self.clone();
        let mut vectors = Vec::<Vec<f64>>::new();
        while let Some(pivot) = (0..self.size).max_by(|&i, &j| rest[i][i].total_cmp(&rest[j][j]))
            && rest[pivot][pivot] > tolerance
        {
            let column = rest[pivot].to_vec();
            let vector: Vec<f64> = column.iter().map(|entry| entry / column[pivot]).collect();
            for (row, weight) in column.iter().enumerate() {
                add_multiple(&mut rest[row], -weight, &vector);
            }
            for earlier in &mut vectors {
                let weight = earlier[pivot];
                add_multiple(earlier, -weight, &vector);
            }
            vectors.push(vector);
        }
        vectors
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    #[inline]
    fn index(&self, row: usize) -> &[f64] {
        &self.entries[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.entries[row * self.size..][..self.size]
    }
}

/// The factor L of a positive definite matrix LLᵀ.
pub struct Cholesky(Matrix);

impl Cholesky {
    /// Replaces `right` by the x with LLᵀx = `right`.
    pub fn solve(&self, right: &mut [f64]) {
        let lower = &self.0;
        for i in 0..right.len() {
            right[i] = (right[i] - dot(&lower[i][..i], right)) / lower[i][i];
        }
        for i in (0..right.len()).rev() {
            right[i] /= lower[i][i];
            let known = right[i];
            add_multiple(right, -known, &lower[i][..i]);
        }
    }

    pub fn inverse(&self) -> Matrix {
        let mut inverse = Matrix::scalar(self.0.size, 1.0);
        (0..self.0.size).for_each(|row| self.solve(&mut inverse[row]));
        inverse
    }
}
