//! The `prove` part of `report`.
