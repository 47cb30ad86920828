//! The `norm` part of `checker`.
