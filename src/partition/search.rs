//! The `search` part of `partition`.
