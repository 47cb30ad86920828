//! The `orthants` part of `partition`.
