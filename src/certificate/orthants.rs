//! The `orthants` part of `certificate`.
