//! Text as the C libraries beside the program take it.

use std::{ffi::CString, path::Path};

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
