//! The `algebra` part of `audit`.
