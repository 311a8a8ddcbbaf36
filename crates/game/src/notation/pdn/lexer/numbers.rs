//! Tokens that begin with a digit: moves, move numbers and results.

use std::io::Read;

use super::{Kind, LOOK_AHEAD, Lexer, MoveText, Scanned, is_dash, is_separator};
use crate::{
    notation::{moves::may_join, pdn::record::DOUBLE_FORFEIT},
    rules::Square,
};

/// A longer number, such as a year, is a word.
pub(super) const MAX_DIGITS: usize = 3;

impl<R: Read> Lexer<R> {
    pub(super) fn numeric(&mut self) -> Scanned {
        if let Some(length) = self.half(0) {
            return self.draw(length);
        }
        let digits = self.digits(0);
        let after = self.text.peek(digits);
        if after == Some('.') && digits <= 6 {
            return self.number(digits);
        }
        if digits <= MAX_DIGITS {
            // In `1: 11-15` the colon joins no squares.
            if after == Some(':')
                && self.text.peek(digits + 1) == Some(' ')
                && self.begins_glued_move(digits + 2)
            {
                return (Kind::Number { value: self.value(0, digits), dots: 0 }, digits + 1);
            }
            if let Some(scanned) = self.move_or_result(digits).or_else(|| self.spaced_move(digits))
            {
                return scanned;
            }
            if after == Some(')') && self.depth == 0 {
                return (Kind::Number { value: self.value(0, digits), dots: 1 }, digits + 1);
            }
            if after.is_none_or(|c| c.is_whitespace() || c == '…') {
                return self.number(digits);
            }
        }
        self.word()
    }

    /// Where a half point that begins at `at` ends.
    fn half(&mut self, at: usize) -> Option<usize> {
        let mut is = |ahead, wanted| self.text.peek(at + ahead) == Some(wanted);
        if is(0, '½') {
            Some(at + 1)
        } else {
            let written_out = is(0, '1') && is(1, '/') && is(2, '2');
            (written_out || (is(0, '0') && is(1, '.') && is(2, '5'))).then_some(at + 3)
        }
    }

    fn draw(&mut self, first_half: usize) -> Scanned {
        let dash = self.spaces(first_half);
        let second = self.text.peek(dash).is_some_and(is_dash).then(|| self.spaces(dash + 1));
        match second.and_then(|at| self.half(at)) {
            Some(length) => (Kind::Result("1/2-1/2"), length),
            None if self.text.peek(first_half).is_none_or(|c| c == '\n') => {
                (Kind::Result("1/2-1/2"), first_half)
            }
            None => self.word(),
        }
    }

    fn value(&self, from: usize, to: usize) -> u32 {
        let digits = self.text.ahead(to)[from..].iter().filter_map(|c| c.to_digit(10));
        digits.fold(0, |value, digit| 10 * value + digit)
    }

    /// `11 15`, but not the move number and half a move in `4 8-11`.
    fn spaced_move(&mut self, digits: usize) -> Option<Scanned> {
        let start = self.spaces(digits);
        let end = self.digits(start);
        let stands_alone = match self.text.peek(end) {
            Some('.') => self.text.peek(end + 1).is_none_or(|c| c == '\n'),
            after => after.is_none_or(|c| c.is_whitespace() || ",;!?*{()".contains(c)),
        };
        let next = self.spaces(end);
        if !(1..=2).contains(&(end - start))
            || !stands_alone
            || self.text.peek(next).is_some_and(is_separator)
        {
            return None;
        }
        let from = Square::new(self.value(0, digits))?;
        let to = Square::new(self.value(start, end))?;
        let text = MoveText::from(&format!("{from}-{to}")).ok()?;
        may_join(from, to).then_some((Kind::Move(text), end))
    }

    /// `7`, `7.`, `7...` or `7. ...`.
    fn number(&mut self, digits: usize) -> Scanned {
        let value = self.value(0, digits);
        let mut length = digits;
        let mut dots = 0;
        loop {
            let next = self.spaces(length);
            match self.text.peek(next) {
                Some('.') if next < LOOK_AHEAD => dots += 1,
                Some('…') if next < LOOK_AHEAD => dots += 3,
                _ => return (Kind::Number { value, dots }, length),
            }
            length = next + 1;
        }
    }

    fn move_or_result(&mut self, first_digits: usize) -> Option<Scanned> {
        let mut text = MoveText::new();
        self.text.ahead(first_digits).iter().for_each(|&digit| text.push(digit));
        let mut length = first_digits;
        // In `11-15 - 23-19` the spaced dash is punctuation; in `2 - 11 - 18` it is not.
        let mut spaces_allowed = true;
        while text.remaining_capacity() > MAX_DIGITS {
            let separator_at = self.spaces(length);
            let Some(separator) = self.text.peek(separator_at).filter(|&c| is_separator(c)) else {
                break;
            };
            let start = self.text.span(separator_at + 1, LOOK_AHEAD, char::is_whitespace);
            let end = self.digits(start);
            let spaced = start > length + 1;
            let cross = matches!(separator, 'x' | 'X' | '×');
            if !(1..=MAX_DIGITS).contains(&(end - start)) || (spaced && !spaces_allowed && !cross) {
                break;
            }
            spaces_allowed = spaced;
            text.push(if cross { 'x' } else { '-' });
            self.text.ahead(end)[start..].iter().for_each(|&digit| text.push(digit));
            length = end;
        }
        let kind = match text.as_str() {
            _ if length == first_digits => return None,
            "1-0" | "2-0" => Kind::Result("1-0"),
            "0-1" | "0-2" => Kind::Result("0-1"),
            "1-1" => Kind::Result("1/2-1/2"),
            "0-0" => Kind::Result(DOUBLE_FORFEIT),
            _ => Kind::Move(text),
        };
        Some((kind, length))
    }
}
