//! The `table` part of `io`.
