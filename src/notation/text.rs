//! Text as people save it, turned into one stream of plain characters.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK_BYTES: usize = 16 * 1024;

/// Characters read on demand, with look-ahead and a line count.
///
/// The source may be UTF-8, UTF-16 or Windows-1252. Every kind of line end arrives as `\n`, and
/// other control characters as spaces, so that a file cannot send commands to a terminal. Nothing
/// is read before it is needed, which lets the source be a pipe that waits for an answer.
pub(crate) struct Text<R> {
    source: R,
    encoding: Encoding,
    undecoded: Vec<u8>,
    chars: Vec<char>,
    next: usize,
    line: u64,
    after_carriage_return: bool,
    ended: bool,
    failure: Option<io::Error>,
}

enum Encoding {
    NotYetKnown,
    /// UTF-8 where it is valid and Windows-1252 elsewhere, as collections mix the two.
    Bytes,
    Utf16(Decoder),
}

impl<R: Read> Text<R> {
    pub(crate) fn new(source: R) -> Self {
        Self {
            source,
            encoding: Encoding::NotYetKnown,
            undecoded: Vec::new(),
            chars: Vec::new(),
            next: 0,
            line: 1,
            after_carriage_return: false,
            ended: false,
            failure: None,
        }
    }

    /// The line of the next character, counted from 1.
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    /// The character `ahead` places after the next one, or `None` past the end.
    #[inline]
    pub(crate) fn peek(&mut self, ahead: usize) -> Option<char> {
        match self.chars.get(self.next + ahead) {
            Some(&found) => Some(found),
            None => self.read_and_peek(ahead),
        }
    }

    /// The first place in `from..limit` that `wanted` refuses, else the limit or the end.
    #[inline]
    pub(crate) fn span(
        &mut self,
        from: usize,
        limit: usize,
        wanted: impl Fn(char) -> bool,
    ) -> usize {
        let mut ahead = from;
        while ahead < limit && self.peek(ahead).is_some_and(&wanted) {
            ahead += 1;
        }
        ahead
    }

    /// The next `count` characters, which must have been peeked at.
    pub(crate) fn ahead(&self, count: usize) -> &[char] {
        &self.chars[self.next..self.next + count]
    }

    /// Moves past `count` characters, which must have been peeked at, and returns them.
    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> &[char] {
        let taken = &self.chars[self.next..self.next + count];
        self.line += taken.iter().filter(|&&c| c == '\n').count() as u64;
        self.next += count;
        taken
    }

    /// Moves past any amount of text in constant memory.
    pub(crate) fn skip_while(&mut self, unwanted: impl Fn(char) -> bool) {
        while self.peek(0).is_some_and(&unwanted) {
            self.take(1);
        }
    }

    /// All that can be had without waiting for the source.
    pub(crate) fn ready(&self) -> &[char] {
        &self.chars[self.next..]
    }

    /// The failure that ended the text early, if one did.
    pub(crate) fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }

    #[cold]
    fn read_and_peek(&mut self, ahead: usize) -> Option<char> {
        self.chars.drain(..self.next);
        self.next = 0;
        while self.chars.len() <= ahead && !self.ended {
            self.read_chunk();
            self.decode();
        }
        self.chars.get(ahead).copied()
    }

    fn read_chunk(&mut self) {
        let mut chunk = [0; CHUNK_BYTES];
        match self.source.read(&mut chunk) {
            Ok(0) => self.ended = true,
            Ok(count) => self.undecoded.extend_from_slice(&chunk[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => (self.ended, self.failure) = (true, Some(error)),
        }
    }

    fn decode(&mut self) {
        if matches!(self.encoding, Encoding::NotYetKnown) {
            self.encoding = match self.undecoded[..] {
                [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => Encoding::Utf16(UTF_16LE.new_decoder()),
                [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => Encoding::Utf16(UTF_16BE.new_decoder()),
                [] | [_] if !self.ended => return,
                _ => Encoding::Bytes,
            };
        }
        let bytes = std::mem::take(&mut self.undecoded);
        if let Encoding::Utf16(decoder) = &mut self.encoding {
            // Two bytes become at most three, and the decoder may hold four from last time.
            let mut decoded = String::with_capacity(2 * bytes.len() + 16);
            let _ = decoder.decode_to_string(&bytes, &mut decoded, self.ended);
            self.push(&decoded);
        } else {
            self.decode_bytes(&bytes);
        }
    }

    fn decode_bytes(&mut self, bytes: &[u8]) {
        let mut pieces = bytes.utf8_chunks().peekable();
        while let Some(piece) = pieces.next() {
            self.push(piece.valid());
            let rest = piece.invalid();
            let may_be_cut_short = pieces.peek().is_none() && !self.ended;
            if may_be_cut_short {
                self.undecoded.extend_from_slice(rest);
            } else {
                self.push(&WINDOWS_1252.decode_without_bom_handling(rest).0);
            }
        }
    }

    fn push(&mut self, text: &str) {
        for c in text.chars() {
            match c {
                ' '..='~' | '\t' => self.chars.push(c),
                '\n' if self.after_carriage_return => {}
                '\n' | '\r' => self.chars.push('\n'),
                // Joined files have byte order marks in the middle too.
                '\u{FEFF}' | '\u{200B}' => {}
                _ if c.is_control() || c == '\u{A0}' => self.chars.push(' '),
                _ => self.chars.push(c),
            }
            self.after_carriage_return = c == '\r';
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out one byte at a time, so that every character is cut in the middle.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn all(source: impl Read) -> String {
        let mut text = Text::new(source);
        let length = text.span(0, usize::MAX, |_| true);
        text.take(length).iter().collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let saved = "Zoë\r\n“Fay”\r\n";
        let marked = format!("\u{FEFF}{saved}");
        let files: [Vec<u8>; 7] = [
            saved.into(),
            saved.replace("\r\n", "\r").into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            b"Zo\xEB\r\n\x93Fay\x94\r\n".to_vec(),
        ];
        for file in files {
            assert_eq!(all(&file[..]), "Zoë\n“Fay”\n", "{file:?}");
            assert_eq!(all(Trickle(&file)), "Zoë\n“Fay”\n", "{file:?}");
        }
    }

    #[test]
    fn control_characters_become_spaces() {
        assert_eq!(all(&b"a\x1B[2Jb\x1A"[..]), "a [2Jb ");
    }
}
