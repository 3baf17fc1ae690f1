//! Properties that are cheap to compare.

use std::ops::Deref;
use std::rc::Rc;

/// A property that is compared by identity.
///
/// Yew compares a component's properties on every render, to see whether it can be skipped. With
/// this wrapper, a large value costs nothing for as long as it stays the same.
pub struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    pub fn new(value: &Rc<T>) -> Self {
        Self(value.clone())
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self::new(&self.0)
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
