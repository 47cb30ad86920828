//! The `logz` part of `report`.
