//! Text as people save it, turned into plain lines.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// A longer line is read in pieces, which keeps memory flat.
const PIECE_BYTES: usize = 1 << 17;

/// Text that is read on demand, with look-ahead and a line count.
///
/// Every kind of line end arrives as `\n`, and other control characters as spaces, so that a file
/// cannot send commands to a terminal. No line is awaited before it is needed, which lets the
/// source be a pipe that waits for an answer.
pub(crate) struct Text<R> {
    /// `None` once it has ended.
    source: Option<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    buffer: String,
    next: usize,
    /// The line of the next character, from 1.
    pub(crate) line: u64,
    /// Why the text ended early, if it did.
    pub(crate) failure: Option<TextError>,
}

/// Why a text ended early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TextError(String);

impl<R: Read> Text<R> {
    pub(crate) fn new(source: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        let source = Some(BufReader::new(decoded));
        Self { source, buffer: String::new(), next: 0, line: 1, failure: None }
    }

    /// What is still to be read: at least `bytes` of it if there is so much, and the rest of the
    /// line that those end in, unless that is very long.
    #[inline(always)]
    pub(crate) fn ahead(&mut self, bytes: usize) -> &str {
        while self.source.is_some() {
            let is_whole = self.buffer.as_bytes().last() == Some(&b'\n');
            if self.buffer.len() - self.next >= bytes.max(if is_whole { 0 } else { PIECE_BYTES }) {
                break;
            } else if let Err(error) = self.read_line() {
                (self.source, self.failure) = (None, Some(TextError(error.to_string())));
            }
        }
        &self.buffer[self.next..]
    }

    /// Moves past `bytes` of what [`ahead`](Self::ahead) has given.
    #[inline]
    pub(crate) fn skip(&mut self, bytes: usize) {
        let skipped = &self.buffer.as_bytes()[self.next..][..bytes];
        self.line += skipped.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.next += bytes;
    }

    /// Takes the next line without its end. Of a very long one, it gives only the start.
    pub(crate) fn take_line(&mut self) -> Option<String> {
        let (number, mut line) = (self.line, None::<String>);
        while let Some(piece) = self.ahead(1).split_inclusive('\n').next() {
            let length = piece.len();
            line.get_or_insert_with(|| piece.trim_end_matches('\n').to_owned());
            self.skip(length);
            if self.line > number {
                break;
            }
        }
        line
    }

    #[inline(never)]
    fn read_line(&mut self) -> io::Result<()> {
        if self.next > self.buffer.len() / 2 {
            self.buffer.drain(..std::mem::take(&mut self.next));
        }
        let Some(source) = &mut self.source else { return Ok(()) };
        let mut bytes = Vec::with_capacity(128);
        if source.take(PIECE_BYTES as u64).read_until(b'\n', &mut bytes)? == PIECE_BYTES
            && !bytes.ends_with(b"\n")
        {
            // A piece ends at a space if it can, and so not within a character.
            source.take(PIECE_BYTES as u64).read_until(b' ', &mut bytes)?;
        } else if !bytes.ends_with(b"\n") {
            bytes.extend((!bytes.is_empty()).then_some(b'\n'));
            self.source = None;
        }
        if self.line <= 3 && bytes.contains(&0) {
            return Err(io::Error::other(
                "not a text file: it holds a NUL byte. Save it as UTF-8 text or CSV",
            ));
        }
        if bytes.ends_with(b"\r\n") {
            bytes.remove(bytes.len() - 2);
        }
        push_plain(&mut self.buffer, &bytes);
        Ok(())
    }
}

fn push_plain(buffer: &mut String, line: &[u8]) {
    let text = decode(line);
    // Going on is quicker than stopping at the first, since it takes many bytes at a time.
    if text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n')) {
        buffer.push_str(&text);
    } else {
        buffer.extend(text.replace('\r', "\n").chars().filter_map(plain));
    }
}

/// A line is decoded by itself, since a pipe cannot be read twice and joined files mix encodings.
fn decode(line: &[u8]) -> std::borrow::Cow<'_, str> {
    if let Some(text) = str::from_utf8(line).ok().filter(|text| text.is_ascii()) {
        return text.into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, true);
    // The country of the game's own language makes Windows-1252 the likeliest legacy encoding.
    detector.guess(Some(b"uk"), Utf8Detection::Allow).decode_without_bom_handling(line).0
}

/// Parts `text` after the characters at its start that are `wanted`.
#[inline]
pub(crate) fn span(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(wanted).len())
}

/// The same for its digits.
#[inline]
pub(crate) fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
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
    use std::io;

    use super::*;

    /// Hands out one byte at a time, so that every character is cut in the middle.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn all(source: impl Read) -> String {
        Text::new(source).ahead(usize::MAX).to_owned()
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
        assert_eq!(all(&b"a\x1B[2Jb\x1A"[..]), "a [2Jb \n");
    }
}
