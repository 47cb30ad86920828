//! The `verify` part of `report`.
