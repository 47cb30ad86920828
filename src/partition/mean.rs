//! The `mean` part of `partition`.
