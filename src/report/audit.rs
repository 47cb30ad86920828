//! The `audit` part of `report`.
