//! The `check` part of `audit`.
