//! The `solve` part of `report`.
