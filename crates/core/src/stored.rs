//! What the stored types share.

/// For `skip_serializing_if`: stored files leave out what goes without saying.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
