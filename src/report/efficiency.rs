//! The `efficiency` part of `report`.
