//! The `fit` part of `report`.
