//! Text as people save it, turned into one stream of plain characters.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const CHUNK_BYTES: usize = 16 * 1024;
/// A zero byte this early marks a binary file, as it does for git.
const BINARY_PROBE_BYTES: usize = 8000;

/// Characters read on demand, with look-ahead and a line count.
///
/// Every kind of line end arrives as `\n`, and other control characters as spaces, so that a file
/// cannot send commands to a terminal. No line is awaited before it is needed, which lets the
/// source be a pipe that waits for an answer.
pub(crate) struct Text<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    bytes_read: usize,
    /// The start of a line whose end has not arrived.
    undecoded: Vec<u8>,
    chars: Vec<char>,
    next: usize,
    line: u64,
    after_carriage_return: bool,
    ended: bool,
    failure: Option<TextError>,
}

/// Why a text ended early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The source gave this error.
    #[error("cannot read on: {0}")]
    Unreadable(String),
    /// It holds zero bytes.
    #[error(
        "not a text file: it holds a NUL byte, as a picture or UTF-16 with no byte order mark \
         does. Save it as UTF-8 text or CSV"
    )]
    Binary,
}

impl<R: Read> Text<R> {
    pub(crate) fn new(source: R) -> Self {
        Self {
            source: DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(source),
            bytes_read: 0,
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

    /// The failure that ended the text early, if one did.
    pub(crate) fn take_failure(&mut self) -> Option<TextError> {
        self.failure.take()
    }

    #[cold]
    fn read_and_peek(&mut self, ahead: usize) -> Option<char> {
        self.chars.drain(..self.next);
        self.next = 0;
        while self.chars.len() <= ahead && !self.ended {
            if let Err(failure) = self.read_chunk() {
                self.failure = Some(failure);
                self.ended = true;
            }
            self.decode();
        }
        self.chars.get(ahead).copied()
    }

    fn read_chunk(&mut self) -> Result<(), TextError> {
        let mut chunk = [0; CHUNK_BYTES];
        let count = match self.source.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            read => read.map_err(|error| TextError::Unreadable(error.to_string()))?,
        };
        let probed = BINARY_PROBE_BYTES.saturating_sub(self.bytes_read).min(count);
        if chunk[..probed].contains(&0) {
            return Err(TextError::Binary);
        }
        self.bytes_read = self.bytes_read.saturating_add(count);
        self.undecoded.extend_from_slice(&chunk[..count]);
        self.ended = count == 0;
        Ok(())
    }

    /// Decodes each whole line alone, since joined collections mix their encodings.
    fn decode(&mut self) {
        let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let mut bytes = std::mem::take(&mut self.undecoded);
        let last = match bytes.len() {
            length if self.ended => length.checked_sub(1),
            ..=CHUNK_BYTES => bytes.iter().rposition(is_line_end),
            // A very long line is cut between two characters, to keep memory flat.
            length => bytes.iter().rposition(u8::is_ascii).or(Some(length - 1)),
        };
        let whole = last.map_or(0, |last| last + 1);
        // Plain ASCII needs no decoding, so its lines need not be parted.
        let is_ascii = bytes[..whole].is_ascii();
        for line in bytes[..whole].split_inclusive(|byte| !is_ascii && is_line_end(byte)) {
            if line.is_ascii() {
                self.push(str::from_utf8(line).unwrap_or_default());
            } else {
                self.push(&encoding_of(line).decode_without_bom_handling(line).0);
            }
        }
        bytes.drain(..whole);
        self.undecoded = bytes;
    }

    fn push(&mut self, mut text: &str) {
        while !text.is_empty() {
            // Most text is copied as it is, many characters at a time.
            let printable = text.bytes().take_while(|byte| matches!(byte, b' '..=b'~')).count();
            self.chars.extend(text.as_bytes()[..printable].iter().copied().map(char::from));
            let mut rest = text[printable..].chars();
            let other = rest.next();
            match other {
                Some('\n') if self.after_carriage_return && printable == 0 => {}
                Some('\r') => self.chars.push('\n'),
                _ => self.chars.extend(other.and_then(plain)),
            }
            self.after_carriage_return = other == Some('\r');
            text = rest.as_str();
        }
    }
}

fn encoding_of(line: &[u8]) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, true);
    // The country of the game's own language makes Windows-1252 the likeliest legacy encoding.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// What a character is read as, if it is not dropped.
#[inline]
pub(crate) fn plain(c: char) -> Option<char> {
    match c {
        ' '..='~' | '\t' | '\n' => Some(c),
        // Joined files have byte order marks in the middle too.
        '\u{FEFF}' | '\u{200B}' => None,
        _ if c.is_control() || c == '\u{A0}' => Some(' '),
        _ => Some(c),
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
            [b"Zo\xEB\r\n", "“Fay”\r\n".as_bytes()].concat(),
            b"Zo\xEB\r\n\x93Fay\x94\r\n".to_vec(),
        ];
        for file in files {
            assert_eq!(all(&file[..]), "Zoë\n“Fay”\n", "{file:?}");
            assert_eq!(all(Trickle(&file)), "Zoë\n“Fay”\n", "{file:?}");
        }
    }

    #[test]
    fn western_names_in_windows_1252_read_right() {
        for name in ["Søren", "Niño", "A – B", "£5 stake", "Œuvre", "Forlì", "½-½", "Þór Guðni"]
        {
            let line = format!("[Black \"{name}\"]\n");
            assert_eq!(all(&encoding_rs::WINDOWS_1252.encode(&line).0[..]), line);
        }
    }

    #[test]
    fn control_characters_become_spaces() {
        assert_eq!(all(&b"a\x1B[2Jb\x1A"[..]), "a [2Jb ");
    }
}
