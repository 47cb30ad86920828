//! The `norm` part of `certificate`.
