//! The `cubature` part of `partition`.
