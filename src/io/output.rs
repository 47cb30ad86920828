//! The `output` part of `io`.
