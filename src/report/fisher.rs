//! The `fisher` part of `report`.
