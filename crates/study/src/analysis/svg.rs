//! A position as an SVG picture. The report's board is this picture, moved by `board.js`.

use std::fmt;

use whilter_game::rules::{Bitboard, Color, Piece, Position, Square};

/// Prints a position as an SVG document, with Black's side at the top.
///
/// ```
/// use whilter_study::analysis::Svg;
///
/// let picture = Svg::new("W:WK19,K23:B12,K28".parse()?).caption("First Position").to_string();
/// assert!(picture.starts_with("<svg") && picture.contains("First Position"));
/// # Ok::<(), whilter_game::notation::FenError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Svg {
    position: Position,
    flipped: bool,
    caption: Option<String>,
}

/// The side of a square, in the picture's units. The pieces below are drawn for it.
const SIDE: u32 = 60;

const PIECES: &str = r##"<defs>
<path id="crown" d="M19 38l-3-15 8 6 6-10 6 10 8-6-3 15z"/>
<g id="black-man"><circle cx="30" cy="31" r="22" fill="#26211f" stroke="#000"/><circle cx="30" cy="31" r="17" fill="none" stroke="#5b524d"/></g>
<g id="white-man"><circle cx="30" cy="31" r="22" fill="#fbf7ec" stroke="#3d3833"/><circle cx="30" cy="31" r="17" fill="none" stroke="#c4baa4"/></g>
<g id="black-king"><use href="#black-man"/><use href="#crown" fill="#f0c24b"/></g>
<g id="white-king"><use href="#white-man"/><use href="#crown" fill="#a8741a"/></g>
</defs>"##;

impl Svg {
    /// The picture of `position`.
    pub fn new(position: Position) -> Self {
        Self { position, flipped: false, caption: None }
    }

    /// Puts White's side at the top, if `flipped`.
    pub fn flipped(self, flipped: bool) -> Self {
        Self { flipped, ..self }
    }

    /// Writes a line of text under the board.
    pub fn caption(self, text: impl Into<String>) -> Self {
        Self { caption: Some(text.into()), ..self }
    }

    fn write_square(&self, f: &mut fmt::Formatter<'_>, square: Square) -> fmt::Result {
        let place = |index: u8| SIDE * u32::from(if self.flipped { 7 - index } else { index });
        let (x, y) = (place(square.column()), place(square.row()));
        write!(f, r#"<g data-square="{square}" transform="translate({x} {y})">"#)?;
        write!(f, r##"<rect width="{SIDE}" height="{SIDE}" fill="#5f8663"/>"##)?;
        write!(f, r##"<text x="2" y="11" font-size="10" fill="#fff">{square}</text>"##)?;
        if let Some(piece) = self.position.piece_at(square) {
            write!(f, r##"<use href="#{}"/>"##, piece_name(piece))?;
        }
        writeln!(f, "</g>")
    }
}

impl fmt::Display for Svg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = 8 * SIDE;
        let height = width + if self.caption.is_some() { SIDE / 2 } else { 0 };
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#)?;
        writeln!(f, r#"width="{width}" height="{height}" role="img" font-family="sans-serif">"#)?;
        writeln!(f, "<title>{}</title>\n{PIECES}", self.position)?;
        writeln!(f, r##"<rect width="{width}" height="{height}" fill="#eee6cf"/>"##)?;
        Bitboard::FULL.into_iter().try_for_each(|square| self.write_square(f, square))?;
        if let Some(caption) = &self.caption {
            let (x, y) = (width / 2, height - 10);
            write!(f, r#"<text x="{x}" y="{y}" font-size="16" text-anchor="middle">"#)?;
            writeln!(f, "{}</text>", escape(caption))?;
        }
        write!(f, "</svg>")
    }
}

fn piece_name(piece: Piece) -> &'static str {
    match (piece.color, piece.king) {
        (Color::Black, false) => "black-man",
        (Color::Black, true) => "black-king",
        (Color::White, false) => "white-man",
        (Color::White, true) => "white-king",
    }
}

/// Text that stays text between XML tags. XML has no way to write most control characters.
fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square_one(svg: Svg) -> String {
        svg.to_string().lines().find(|line| line.contains(r#"data-square="1""#)).unwrap().into()
    }

    #[test]
    fn a_piece_stands_on_its_square_from_either_side() {
        let svg = Svg::new("B:W32:BK1".parse().unwrap());
        let upright = square_one(svg.clone());
        assert!(upright.contains("translate(60 0)") && upright.contains("#black-king"));
        assert!(square_one(svg.flipped(true)).contains("translate(360 420)"));
    }

    #[test]
    fn a_caption_stays_text() {
        let picture = Svg::new(Position::START).caption("<b>\u{1}&").to_string();
        assert!(picture.contains(">&lt;b&gt; &amp;</text>"));
    }
}
