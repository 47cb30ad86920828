//! A change of units, variable by variable.

use serde::{Deserialize, Serialize};

/// The map y = (x − `centre`)/`scale`, variable by variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// What is subtracted.
    pub centre: Vec<f64>,
    /// What the difference is divided by.
    pub scale: Vec<f64>,
}

impl Frame {
    pub(crate) fn identity(vars: usize) -> Self {
        Self { centre: vec![0.0; vars], scale: vec![1.0; vars] }
    }

    /// y at `x`.
    pub(crate) fn apply(&self, x: &[f64]) -> Vec<f64> {
        x.iter().enumerate().map(|(i, x)| (x - self.centre[i]) / self.scale[i]).collect()
    }

    /// Whether it maps `vars` variables, with finite centres and positive scales.
    pub fn is_valid_for(&self, vars: usize) -> bool {
        let is_finite = self.centre.iter().chain(&self.scale).all(|x| x.is_finite());
        is_finite
            && [self.centre.len(), self.scale.len()] == [vars; 2]
            && self.scale.iter().all(|&scale| scale > 0.0)
    }

    /// Turns whole rows of y back into x.
    pub fn undo(&self, rows: &mut [f64]) {
        for (y, i) in rows.iter_mut().zip((0..self.centre.len()).cycle()) {
            *y = self.centre[i] + self.scale[i] * *y;
        }
    }

    /// The same y, as a function of `outer`'s coordinates.
    pub(crate) fn within(&self, outer: &Self) -> Self {
        let scale = self.scale.iter().zip(&outer.scale).map(|(own, outer)| own / outer).collect();
        Self { centre: outer.apply(&self.centre), scale }
    }

    /// log |dx/dy|, by which a log-density of y exceeds that of x.
    pub(crate) fn log_volume(&self) -> f64 {
        self.scale.iter().map(|scale| scale.ln()).sum()
    }
}
