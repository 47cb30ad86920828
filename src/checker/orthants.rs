//! The `orthants` part of `checker`.
