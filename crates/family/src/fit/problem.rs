//! One estimation problem: the data's moments, the scale at which they are modelled, and a penalty.
//!
//! Three sets of coordinates meet here. θ is about the modelled variables, which are the data or
//! its standardised form. Moved to the data's centre, those are z. The moments are in y = z/s, and
//! φ holds the coefficients of T(y).

use ndarray::{Array1, ArrayView1};

use super::diagnosis;
use super::error::FitError;
use super::options::FitOptions;
use super::summary::Summary;
use super::unframe::Unframe;
use crate::exponent::Exponent;
use crate::frame::Frame;
use crate::linalg::{Factored, Matrix};
use crate::model::Model;

pub(crate) struct Problem<'a> {
    pub summary: &'a Summary,
    pub options: FitOptions,
    /// From the data to the modelled variables, if they differ.
    pub transform: Option<Frame>,
    /// From the modelled variables to y.
    pub frame: Frame,
    pub(super) unframe: Unframe,
    penalty: Option<Penalty>,
}

/// L·‖θ‖²/2 as a function of φ, less a constant: φᵀ·`curvature`·φ/2 + `slope`·φ.
struct Penalty {
    curvature: Matrix,
    slope: Array1<f64>,
}

impl<'a> Problem<'a> {
    pub fn new(summary: &'a Summary, options: &FitOptions) -> Result<Self, FitError> {
        if let Some(cause) = diagnosis::evident(summary, options) {
            return Err(cause.into());
        }
        let transform = options.standardize.then(|| {
            let Frame { centre, scale } = summary.standard_frame();
            Frame { centre, scale: scale.iter().map(|scale| scale / options.spread).collect() }
        });
        let frame =
            transform.as_ref().map_or(summary.frame.clone(), |own| summary.frame.within(own));
        if !frame.scale.iter().all(|scale| scale.powi(options.degree as i32 + 1).is_normal()) {
            return Err(FitError::OutOfRange);
        }
        let unframe = Unframe::new(&frame, &summary.basis);
        let penalty = (options.ridge > 0.0).then(|| {
            let mut curvature = unframe.jacobian() * options.ridge;
            curvature.rows_mut().into_iter().for_each(|row| unframe.pull_back(row));
            let mut slope = &unframe.offset * options.ridge;
            unframe.pull_back(slope.view_mut());
            Penalty { curvature, slope }
        });
        Ok(Self { summary, options: *options, transform, frame, unframe, penalty })
    }

    /// The curvature of a loss, with the penalty's added, and factored. `None` if it is singular.
    pub fn factor_with_penalty(&self, mut curvature: Matrix) -> Option<Factored> {
        if let Some(penalty) = &self.penalty {
            curvature += &penalty.curvature;
        }
        Factored::new(curvature)
    }

    /// The penalty at `phi`, less a constant.
    pub fn penalty(&self, phi: ArrayView1<f64>) -> f64 {
        self.penalty.as_ref().map_or(0.0, |p| phi.dot(&(p.curvature.dot(&phi) / 2.0 + &p.slope)))
    }

    pub fn penalty_gradient(&self, phi: ArrayView1<f64>) -> Array1<f64> {
        self.penalty.as_ref().map_or(Array1::zeros(phi.len()), |p| p.curvature.dot(&phi) + &p.slope)
    }

    /// The coefficients of the modelled variables.
    pub fn theta(&self, phi: ArrayView1<f64>) -> Array1<f64> {
        self.unframe.theta(phi)
    }

    /// The exponent as a function of z. Unlike θ, it loses no digits if the data is far from 0.
    pub fn exponent(&self, phi: ArrayView1<f64>) -> Result<Exponent, FitError> {
        let theta = (&phi / &self.unframe.scales).to_vec();
        Exponent::new(&self.summary.basis, theta).ok_or(FitError::OutOfRange)
    }

    /// The inverse of [`exponent`](Self::exponent).
    pub fn phi_of(&self, exponent: &Exponent) -> Array1<f64> {
        &self.unframe.scales * &ArrayView1::from(exponent.theta())
    }

    /// The map from the data to z.
    pub fn centred_frame(&self) -> Frame {
        let units = Frame::identity(self.frame.scale.len());
        let scale = self.transform.as_ref().unwrap_or(&units).scale.clone();
        Frame { centre: self.summary.frame.centre.clone(), scale }
    }

    pub fn model(&self, phi: ArrayView1<f64>) -> Result<Model, FitError> {
        Ok(Model::new(self.exponent(phi)?, self.centred_frame(), &self.summary.columns))
    }

    /// The model with the coefficients `theta` of the data itself.
    pub fn uncentred_model(&self, theta: Vec<f64>) -> Result<Model, FitError> {
        let exponent = Exponent::new(&self.summary.basis, theta).ok_or(FitError::OutOfRange)?;
        Ok(Model::new(exponent, Frame::identity(self.frame.scale.len()), &self.summary.columns))
    }

    /// Where the data lies along each zᵢ. The summary must have its ranges.
    pub fn extents(&self) -> Vec<Extent> {
        let frame = self.centred_frame();
        let own = self.summary.standard_frame();
        let extent = |(var, &(least, largest)): (usize, &(f64, f64))| {
            let z = |x: f64| (x - frame.centre[var]) / frame.scale[var];
            let deviation = own.scale[var] / frame.scale[var];
            Extent { least: z(least), largest: z(largest), mean: z(own.centre[var]), deviation }
        };
        self.summary.ranges.iter().enumerate().map(extent).collect()
    }
}

/// Where the data lies along one variable.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub least: f64,
    pub largest: f64,
    pub mean: f64,
    pub deviation: f64,
}

impl Extent {
    pub fn of(values: &Array1<f64>) -> Self {
        Self {
            least: values.fold(f64::INFINITY, |least, value| value.min(least)),
            largest: values.fold(f64::NEG_INFINITY, |largest, value| value.max(largest)),
            mean: values.sum() / values.len() as f64,
            deviation: values.std(0.0),
        }
    }
}
