//! The `poly` part of `report`.
