//! Text outside brackets and braces: words, footnotes, lines of prose and lettered moves.

use std::{fmt::Write, io::Read};

use super::{Gap, Kind, LOOK_AHEAD, Lexer, MoveText, Scanned, Token, is_dash, is_separator};
use crate::notation::{find_fen, holds_move, pdn::MAX_GAME_CHARS};

impl<R: Read> Lexer<R> {
    /// A word ends at a space, a bracket, or a move that is glued to it.
    pub(super) fn word(&mut self) -> Scanned {
        if let Some(lettered) = self.lettered_move() {
            return lettered;
        }
        let mut length = 1;
        let mut after_digit = self.text.peek(0).is_some_and(|c| c.is_ascii_digit());
        while let Some(c) = self.text.peek(length).filter(|_| length < LOOK_AHEAD) {
            if c.is_whitespace() || "{}()[".contains(c) {
                break;
            }
            if c.is_ascii_digit() && !after_digit && self.begins_glued_move(length) {
                break;
            }
            after_digit = c.is_ascii_digit() || (after_digit && is_separator(c));
            length += 1;
        }
        (Kind::Prose { text: self.string(0, length), loose: true }, length)
    }

    pub(super) fn begins_glued_move(&mut self, at: usize) -> bool {
        let end = self.digits(at);
        (1..=2).contains(&(end - at))
            && self.text.peek(end).is_some_and(|c| is_separator(c) && c != ':')
            && self.digits(end + 1) > end + 1
    }

    /// `c3-d4`, `c3d4` or `d4xf6xh8`. The first mover starts on ranks 1 to 3, so a1 is square 4.
    fn lettered_move(&mut self) -> Option<Scanned> {
        let mut squares = Vec::new();
        let mut length = 0;
        while squares.len() < 10 {
            let joined = length > 0 && self.text.peek(length).is_some_and(is_separator);
            let at = length + usize::from(joined);
            let Some(file @ 'a'..='h') = self.text.peek(at) else { break };
            let Some(rank @ '1'..='8') = self.text.peek(at + 1) else { break };
            squares.push((file as u8 - b'a', rank as u8 - b'1'));
            length = at + 2;
        }
        let is_alone = squares.len() == 1 && self.text.peek(2).is_none_or(char::is_whitespace);
        if squares.len() < 2 && !is_alone {
            return None;
        }
        let numbered = squares.iter().try_fold(MoveText::new(), |mut text, (file, rank)| {
            let dash = if text.is_empty() { "" } else { "-" };
            write!(text, "{dash}{}", 4 * rank + 4 - file / 2).ok()?;
            ((file + rank) % 2 == 0).then_some(text)
        });
        Some((Kind::Lettered(Box::new((self.string(0, length), numbered))), length))
    }

    /// A footnote or a bare FEN, if one begins this line.
    pub(super) fn special_line(&mut self) -> Option<Scanned> {
        if self.gap != Gap::LineEnd {
            return None;
        }
        if self.begins_footnote(0) {
            return Some(self.footnote());
        }
        let length = self.text.span(0, LOOK_AHEAD, |c| c != '\n');
        let line = self.string(0, length);
        let label = line[..find_fen(&line)?].trim_matches(|c: char| !c.is_alphanumeric());
        let is_bare = label.is_empty() || label.eq_ignore_ascii_case("FEN");
        is_bare.then_some((Kind::BareFen(line), length))
    }

    /// Books letter their notes: `A---Here 9-14 loses`.
    fn begins_footnote(&mut self, at: usize) -> bool {
        let letters = self.text.span(at, at + 2, |c| c.is_ascii_uppercase());
        let dashes = self.text.span(letters, letters + 2, is_dash);
        letters > at && (dashes == letters + 2 || self.text.peek(letters) == Some('—'))
    }

    /// A footnote runs on to a blank line, a tag, a numbered move or the next footnote.
    fn footnote(&mut self) -> Scanned {
        let mut end = 0;
        loop {
            end = self.text.span(end, MAX_GAME_CHARS, |c| c != '\n');
            if self.text.peek(end) != Some('\n') {
                break;
            }
            let start = self.spaces(end + 1);
            let stop = self.text.span(start, start + 12, |c| c != '\n');
            let opening = self.string(start, stop);
            let is_play = opening.starts_with('*') || numbered_move(&opening) == Some(0);
            if start == stop || is_play || self.begins_tag(start) || self.begins_footnote(start) {
                break;
            }
            end = start;
        }
        let text = self.string(0, end).trim().replace('{', "(").replace('}', ")");
        // As a comment after a blank line, it would open the next game.
        (if self.after_blank_line { Kind::aside(text) } else { Kind::Comment(text) }, end)
    }

    /// Passes over the rest of a line of prose, in which `11-15` is no move, and gives its start.
    pub(in super::super) fn skip_prose(&mut self) -> String {
        let mut skipped = String::new();
        while self.gap != Gap::LineEnd && !self.begins_tag(0) {
            let Some(c) = self.text.peek(0).filter(|&c| c != '\n') else { break };
            skipped.extend((skipped.len() < 4 * LOOK_AHEAD).then_some(c));
            self.pass(Gap::Space);
        }
        skipped
    }

    /// Adds the rest of its line to a word just read, unless a numbered move is there. Outside a
    /// paragraph of prose, that is needed only to keep the line's moves from being played.
    pub(in super::super) fn extend_prose(&mut self, token: &mut Token, in_paragraph: bool) -> bool {
        let Kind::Prose { text, loose } = &mut token.kind else { return false };
        let length = self.text.span(0, MAX_GAME_CHARS, |c| c != '\n');
        let rest = self.string(0, length);
        let is_sentence = *loose && holds_move(&rest) && !rest.contains(['{', '[']);
        if numbered_move(&rest).is_some() || !(in_paragraph || is_sentence) {
            return false;
        }
        self.text.take(length);
        text.push_str(&rest);
        *loose = false;
        token.length += length;
        true
    }
}

/// Where the first move with a number before it begins.
fn numbered_move(text: &str) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices('.').find_map(|(at, _)| {
        let start = text[..at].trim_end_matches(is_digit).len();
        let has_move = text[at..].trim_start_matches(['.', ' ']).starts_with(is_digit);
        (start < at && has_move).then_some(start)
    })
}
