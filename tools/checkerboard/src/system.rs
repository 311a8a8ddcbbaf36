//! What the library needs from the operating system.

#[cfg(windows)]
use windows_sys::Win32::{
    Foundation::{FreeLibrary, HMODULE},
    System::LibraryLoader::{GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleHandleExW},
};

/// Has `clean_up` run when the library is unloaded or the program ends.
pub(crate) fn at_unload(clean_up: extern "C" fn()) {
    // SAFETY: called from a shared library, `atexit` runs the function before its code is unmapped.
    unsafe { libc::atexit(clean_up) };
}

/// A reference to this library. CheckerBoard drops its own when its window closes, even during a
/// search, whose code would then vanish under it.
#[cfg(windows)]
pub(crate) struct KeepLoaded(HMODULE);

#[cfg(windows)]
impl KeepLoaded {
    pub(crate) fn new() -> Option<Self> {
        let (inside, mut module) = (Self::new as *const u16, HMODULE::default());
        // SAFETY: with this flag the second argument is any address in the library, and is not read.
        let found = unsafe {
            GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, inside, &mut module)
        };
        (found != 0).then(|| Self(module))
    }
}

#[cfg(windows)]
impl Drop for KeepLoaded {
    fn drop(&mut self) {
        // SAFETY: it gives back the reference that `new` took. That is the last only if the caller
        // has unloaded the library during its own call, which nothing could make safe to return from.
        unsafe { FreeLibrary(self.0) };
    }
}
