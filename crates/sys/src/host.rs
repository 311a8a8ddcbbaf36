//! What a library needs to know of the process that it is in, and of the C libraries beside it.

use std::{
    env,
    ffi::CString,
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};

/// The encoding of C's strings, which on Windows is the user's code page.
pub fn encoding() -> &'static Encoding {
    #[cfg(windows)]
    // SAFETY: `GetACP` has no conditions.
    if let Some(encoding) =
        codepage::to_encoding(unsafe { windows_sys::Win32::Globalization::GetACP() } as u16)
    {
        return encoding;
    }
    UTF_8
}

/// A path as C's `fopen` takes it, if `encoding` has all of its letters.
pub fn c_path(path: &Path, encoding: &'static Encoding) -> Option<CString> {
    if encoding == UTF_8 {
        return CString::new(path.as_os_str().as_encoded_bytes()).ok();
    }
    let (bytes, _, is_lossy) = encoding.encode(path.to_str()?);
    CString::new(bytes).ok().filter(|_| !is_lossy)
}

/// The file or folder `name` beside this library, or else beside the program, if there is one.
pub fn beside_program(name: impl AsRef<Path>) -> Option<PathBuf> {
    // For a program that was found on `PATH`, the loader gives a bare name.
    let library = process_path::get_dylib_path().filter(|file| file.components().count() > 1);
    let files = library.into_iter().chain(env::current_exe().ok());
    files.filter_map(|file| Some(file.parent()?.join(&name))).find(|path| path.exists())
}

#[cfg(test)]
mod tests {
    use encoding_rs::WINDOWS_1252;

    use super::*;

    #[test]
    fn a_path_is_in_the_code_page_or_refused() {
        let narrow = |path| c_path(Path::new(path), WINDOWS_1252).map(CString::into_bytes);
        assert_eq!(narrow(r"C:\Users\José\db").unwrap(), b"C:\\Users\\Jos\xE9\\db");
        assert_eq!(narrow(r"C:\Łódź"), None);
    }
}
