//! The description's tables are built piece by piece, when something first asks. As statics they would be full of
//! pointers, which the loader rewrites in every worker, and that would take a tenth of an empty case's time.

/// What `&` would be in a static.
pub fn kept<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
