//! Text, JSON, HTML and plots.

pub mod audit;
pub mod check;
mod columns;
pub mod coq;
pub mod efficiency;
mod family;
pub mod fisher;
pub mod fit;
pub mod html;
pub mod logz;
mod mathml;
pub mod mean;
pub mod norm;
pub mod plot;
pub mod poly;
pub mod prove;
pub mod ratio;
pub mod sample;
pub mod solve;
pub mod spreadsheet;
pub mod subject;
pub mod tighten;
pub mod variant;
pub mod verify;

/// A result of another crate, as text and as JSON.
pub struct Shown<'a, T>(pub &'a T);
