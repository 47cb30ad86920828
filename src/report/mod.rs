//! Text, JSON, HTML and plots.

pub mod audit;
pub mod check;
pub mod coq;
pub mod efficiency;
pub mod fisher;
pub mod fit;
pub mod logz;
pub mod mean;
pub mod norm;
pub mod poly;
pub mod prove;
pub mod ratio;
pub mod sample;
pub mod solve;
pub mod tighten;
pub mod verify;
