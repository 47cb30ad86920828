//! The `check` part of `report`.
