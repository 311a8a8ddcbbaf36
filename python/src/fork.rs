//! Surviving a `fork`, which is how `multiprocessing` starts its workers on Linux.

use std::{mem, process};

/// Something that has threads. A forked child gets a copy of it, but none of the threads, so there
/// it must be neither used nor dropped: either would wait for them for ever.
pub(crate) struct Threaded<T> {
    /// `None` only while it is dropped.
    value: Option<T>,
    process: u32,
}

impl<T> Threaded<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { value: Some(value), process: process::id() }
    }

    /// Whether another process made it.
    pub(crate) fn is_inherited(&self) -> bool {
        self.process != process::id()
    }

    pub(crate) fn get(&self) -> &T {
        self.value.as_ref().expect("it is there until it is dropped")
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("it is there until it is dropped")
    }
}

impl<T> Drop for Threaded<T> {
    fn drop(&mut self) {
        if self.is_inherited() {
            mem::forget(self.value.take());
        }
    }
}
