//! The `family` part of `audit`.
