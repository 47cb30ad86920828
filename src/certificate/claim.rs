//! The `claim` part of `certificate`.
