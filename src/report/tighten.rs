//! The `tighten` part of `report`.
