//! The `claim` part of `checker`.
