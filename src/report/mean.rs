//! The `mean` part of `report`.
