//! The `lemmas` part of `audit`.
