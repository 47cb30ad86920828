//! The `sample` part of `report`.
