//! The `solve` part of `audit`.
