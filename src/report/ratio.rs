//! The `ratio` part of `report`.
