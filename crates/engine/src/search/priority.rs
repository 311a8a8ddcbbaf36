//! Passing a thread's priority on to the threads that search for it.

/// The priority of a thread. Windows starts every thread at the normal one, whatever its parent's;
/// elsewhere it is inherited, and this does nothing.
///
/// ```
/// use whilter_engine::Priority;
///
/// let priority = Priority::current();
/// std::thread::spawn(move || priority.adopt());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Priority(#[cfg(windows)] i32);

#[cfg(not(windows))]
impl Priority {
    /// That of the calling thread.
    pub fn current() -> Self {
        Self()
    }

    /// Gives it to the calling thread.
    pub fn adopt(self) {}
}

#[cfg(windows)]
use windows_sys::Win32::System::Threading::{
    GetCurrentThread, GetThreadPriority, SetThreadPriority,
};

#[cfg(windows)]
impl Priority {
    /// That of the calling thread.
    pub fn current() -> Self {
        // SAFETY: a thread's handle on itself is always valid.
        Self(unsafe { GetThreadPriority(GetCurrentThread()) })
    }

    /// Gives it to the calling thread.
    pub fn adopt(self) {
        // SAFETY: as above, and a value that is no priority is refused.
        unsafe { SetThreadPriority(GetCurrentThread(), self.0) };
    }
}
