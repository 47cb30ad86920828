//! The `coq` part of `report`.
