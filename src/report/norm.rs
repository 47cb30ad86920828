//! The `norm` part of `report`.
