//! The `anneal` part of `partition`.
