//! What the library needs from the operating system.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
#[cfg(windows)]
use windows_sys::Win32::{
    Foundation::{FreeLibrary, HMODULE},
    Globalization::GetACP,
    System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleFileNameW, GetModuleHandleExW,
    },
};

/// The encoding of the caller's strings.
pub(crate) fn encoding() -> &'static Encoding {
    #[cfg(windows)]
    // SAFETY: `GetACP` has no conditions.
    if let Some(encoding) = codepage::to_encoding(unsafe { GetACP() } as u16) {
        return encoding;
    }
    UTF_8
}

/// The folder that this library was loaded from.
pub(crate) fn library_folder() -> Option<PathBuf> {
    library_file()?.parent().map(Path::to_owned)
}

#[cfg(windows)]
fn library_file() -> Option<PathBuf> {
    use std::{ffi::OsString, os::windows::ffi::OsStringExt};
    let library = KeepLoaded::new()?;
    let mut name = vec![0; 1 << 15];
    // SAFETY: the module is held, and the buffer is as long as it is said to be.
    let length = unsafe { GetModuleFileNameW(library.0, name.as_mut_ptr(), name.len() as u32) };
    Some(OsString::from_wide(&name[..length as usize]).into())
}

#[cfg(unix)]
fn library_file() -> Option<PathBuf> {
    use std::{
        ffi::{CStr, OsStr},
        mem,
        os::unix::ffi::OsStrExt,
    };
    // SAFETY: `Dl_info` is pointers, which may be null. After a success its name is a C string.
    let name = unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        let found = libc::dladdr(library_file as *const libc::c_void, &mut info);
        (found != 0).then(|| CStr::from_ptr(info.dli_fname))?
    };
    Some(OsStr::from_bytes(name.to_bytes()).into())
}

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
