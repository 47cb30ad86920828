//! The `sample` part of `partition`.
