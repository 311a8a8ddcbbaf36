//! Writes a page of phrases.

use super::{
    PHRASES, Phrase, SPANS, read_tree,
    train::{Model, code_lengths},
};
use crate::{
    bits::{WORD, ones},
    file::SpanValues,
    index::Span,
};

/// Where one more value leads from a fork, and the phrase that it ends, if any.
#[derive(Clone, Copy, Default)]
struct Edge {
    /// The first of the next fork's edges.
    next: u16,
    code: u16,
    /// Zero if the phrase goes on.
    bits: u16,
    /// Its number among all the book's phrases.
    phrase: u16,
}

/// A phrase book, as an automaton that takes one value at a time.
pub(crate) struct Encoder {
    /// The book as a file holds it.
    pub(crate) book: Vec<u8>,
    /// Three for each fork. The first three forks are the roots of the trees.
    edges: Vec<Edge>,
}

/// The values of the `quiet` cells, in order.
#[inline(always)]
fn for_each_value((quiet, [lost, unwon]): &(Span, SpanValues), mut visit: impl FnMut(usize)) {
    for ((&marks, lost), unwon) in quiet.iter().zip(lost).zip(unwon) {
        ones(marks)
            .for_each(|bit| visit(2 - (lost >> bit & 1) as usize - (unwon >> bit & 1) as usize));
    }
}

impl Encoder {
    /// The book that suits a sample of spans, each with its positions that have no capture.
    pub(crate) fn fitted_to(sample: &[(Span, SpanValues)]) -> Self {
        let mut values = Vec::new();
        sample.iter().for_each(|span| for_each_value(span, |value| values.push(value as u8)));
        let model = Model::of(values.into_iter());
        let trees = [0, 1, 2].map(|before| model.tree(before));
        let mut uses = [[0; PHRASES]; 3];
        let draft = Self::new(model.commonest(), &trees, &uses);
        for span in sample {
            let uses = uses.as_flattened_mut();
            draft.walk(span, |edge| uses[usize::from(edge.phrase)] += u64::from(edge.bits > 0));
        }
        Self::new(model.commonest(), &trees, &uses)
    }

    fn new(commonest: u8, trees: &[Vec<bool>; 3], uses: &[[u64; PHRASES]; 3]) -> Self {
        let mut encoder = Self { book: vec![commonest], edges: vec![Edge::default(); 9] };
        for (before, (tree, uses)) in trees.iter().zip(uses).enumerate() {
            let mut lengths = code_lengths(uses).into_iter();
            let node = |&is_phrase: &bool| is_phrase.then(|| lengths.next()).flatten().unwrap_or(0);
            let tree = Vec::from_iter(tree.iter().map(node));
            let phrases = read_tree(&tree).expect("the tree and its code are complete");
            for (number, phrase) in (before * PHRASES..).zip(phrases) {
                encoder.insert(before, &phrase, number as u16);
            }
            encoder.book.extend(tree);
        }
        encoder
    }

    fn insert(&mut self, before: usize, phrase: &Phrase, number: u16) {
        let mut at = 3 * before + usize::from(phrase.value(0));
        for nth in 1..phrase.length.into() {
            if self.edges[at].next == 0 {
                self.edges[at].next = self.edges.len() as u16;
                self.edges.extend([Edge::default(); 3]);
            }
            at = usize::from(self.edges[at].next) + usize::from(phrase.value(nth));
        }
        let next = 3 * u16::from(phrase.last());
        self.edges[at] = Edge { next, code: phrase.code, bits: phrase.bits.into(), phrase: number };
    }

    /// Gives `visit` the edge of each value of a span, and of as many more as end its last phrase.
    /// A span that has only the commonest value needs none.
    #[inline(always)]
    fn walk(&self, span: &(Span, SpanValues), mut visit: impl FnMut(Edge)) {
        let (commonest, (quiet, planes)) = (usize::from(self.book[0]), span);
        let strays = |plane: usize| {
            let usual = u64::from(commonest <= plane).wrapping_neg();
            quiet.iter().zip(&planes[plane]).fold(0, |all, (marks, it)| all | marks & (it ^ usual))
        };
        if strays(0) | strays(1) == 0 {
            return;
        }
        let mut fork = 3 * commonest;
        for_each_value(span, |value| {
            let edge = self.edges[fork + value];
            visit(edge);
            fork = edge.next.into();
        });
        while fork >= 9 {
            let ways = self.edges[fork..][..3].iter();
            let edge = *ways.min_by_key(|it| it.bits.wrapping_sub(1)).expect("there are three");
            visit(edge);
            fork = edge.next.into();
        }
    }

    /// The page that holds these spans.
    pub(crate) fn encode(&self, spans: &[(Span, SpanValues)]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut ends = [0; SPANS + 1];
        for nth in 0..SPANS {
            if let Some(span) = spans.get(nth) {
                self.write_span(span, &mut bytes);
            }
            ends[nth + 1] = bytes.len();
        }
        if bytes.is_empty() {
            return bytes;
        }
        let coded = || ends.windows(2).map(|ends| &bytes[ends[0]..ends[1]]);
        let longest = coded().map(<[u8]>::len).max().unwrap_or_default();
        let unit = longest.div_ceil(u8::MAX.into()).next_power_of_two();
        let mut page = Vec::with_capacity(SPANS * unit + bytes.len());
        page.push(unit.ilog2() as u8);
        page.extend(coded().take(SPANS - 1).map(|span| span.len().div_ceil(unit) as u8));
        for span in coded() {
            page.extend(span);
            page.resize(page.len() + span.len().next_multiple_of(unit) - span.len(), 0);
        }
        page
    }

    fn write_span(&self, span: &(Span, SpanValues), bytes: &mut Vec<u8>) {
        let (mut word, mut bits) = (0_u64, 0);
        self.walk(
            span,
            #[inline(always)]
            |edge| {
                word |= u64::from(edge.code) << bits;
                bits += usize::from(edge.bits);
                if bits >= WORD - 16 {
                    bytes.extend(&word.to_le_bytes()[..WORD / 8 - 2]);
                    (word, bits) = (word >> (WORD - 16), bits - (WORD - 16));
                }
            },
        );
        bytes.extend(&word.to_le_bytes()[..bits.div_ceil(8)]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{super::PhraseBook, *};
    use crate::{
        file::testing::{spans, values},
        index::SPAN,
    };
    use whilter_game::rules::testing::seeded;

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn every_value_reads_back_with_a_book_made_for_others(cells in values(), others in values()) {
            let encoder = Encoder::fitted_to(&spans(&others));
            let (book, page) = (PhraseBook::read(&encoder.book).unwrap(), encoder.encode(&spans(&cells)));
            for (nth, (quiet, values)) in spans(&cells).into_iter().enumerate() {
                prop_assert_eq!(book.decode(&page, nth, &quiet), Some(values));
                let stored = (nth * SPAN..cells.len()).take(SPAN).filter(|&cell| cells[cell] < 3);
                for (rank, cell) in stored.enumerate() {
                    prop_assert_eq!(book.value_at(&page, cell, || rank), Some(cells[cell]));
                }
            }
        }

        #[test]
        fn noise_causes_no_panic(page in prop::collection::vec(any::<u8>(), 0..200), at in 1..PhraseBook::BYTES) {
            let mut bytes = Encoder::fitted_to(&[]).book;
            let book = PhraseBook::read(&bytes).unwrap();
            for nth in 0..SPANS {
                let value = book.value_at(&page, nth * SPAN, || SPAN - 1);
                prop_assert_eq!(value.is_some(), book.decode(&page, nth, &[u64::MAX; _]).is_some());
            }
            bytes[at] ^= 1;
            prop_assert!(PhraseBook::read(&bytes).is_none());
        }
    }
}
