//! The `input` part of `io`.
