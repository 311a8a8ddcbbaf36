//! C strings, which CheckerBoard keeps in the system's code page.

use std::ffi::{CStr, c_char};

use whilter_sys::host;

/// The text of a C string; empty for a null pointer.
///
/// # Safety
/// `text` is null or a C string.
pub(crate) unsafe fn read(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    let bytes = unsafe { CStr::from_ptr(text) }.to_bytes();
    host::encoding().decode_without_bom_handling(bytes).0.into_owned()
}

/// The caller's room for a C string, which another thread may be reading.
pub(crate) struct Buffer {
    start: *mut u8,
    size: usize,
}

impl Buffer {
    /// # Safety
    /// `start` is null, or `size` bytes from it can be written for as long as the value lives.
    pub(crate) unsafe fn new(start: *mut c_char, size: usize) -> Self {
        Self { start: start.cast(), size }
    }

    /// Stores as many whole characters of `text` as fit.
    pub(crate) fn write(&mut self, text: &str) {
        if self.start.is_null() {
            return;
        }
        let mut bytes = vec![0; self.size];
        let room = &mut bytes[..self.size - 1];
        let (_, _, length, _) = host::encoding().new_encoder().encode_from_utf8(text, room, true);
        bytes[length] = 0;
        // Backwards, so that a reader finds a final zero at every moment.
        for (offset, &byte) in bytes[..=length].iter().enumerate().rev() {
            // SAFETY: `offset` is below `size`.
            unsafe { self.start.add(offset).write_volatile(byte) };
        }
    }
}
