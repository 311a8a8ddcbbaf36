//! Reading networks and checkpoints of version 1, whose first layer was half as wide.
//!
//! Each product gains a twin that no later neuron listens to. The scores stay exactly the same,
//! and further training can put the twins to use.

use whilter_sys::storage::Fault;

/// The products in the first layer of version 1.
pub const NARROW_PRODUCTS: usize = 128;

/// A run of so many bytes in a narrow body, and what becomes of it in the wide one.
#[derive(Clone, Copy)]
pub enum Part {
    /// It is the narrow network's value at this index.
    Kept(usize),
    /// Weights into the first layer, which the twins share.
    Repeated(usize),
    /// Weights out of it, which are zero for the twins.
    Padded(usize),
}

/// The wide body for a narrow one that is made of `parts`.
pub fn widened(mut narrow: &[u8], parts: &[Part]) -> Result<Vec<u8>, Fault> {
    let mut wide = Vec::new();
    for &part in parts {
        let (Part::Kept(length) | Part::Repeated(length) | Part::Padded(length)) = part;
        let run = narrow.split_off(..length).ok_or(Fault::WRONG_LENGTH)?;
        wide.extend(run);
        match part {
            Part::Kept(_) => {}
            Part::Repeated(_) => wide.extend(run),
            Part::Padded(_) => wide.resize(wide.len() + length, 0),
        }
    }
    if narrow.is_empty() { Ok(wide) } else { Err(Fault::WRONG_LENGTH) }
}

/// The narrow body that `wide` was made from, if it was.
pub(super) fn narrowed(wide: &[u8], parts: &[Part]) -> Option<Vec<u8>> {
    let mut narrow = Vec::new();
    let mut rest = wide;
    for &part in parts {
        let (length, runs) = match part {
            Part::Kept(length) => (length, 1),
            Part::Repeated(length) | Part::Padded(length) => (length, 2),
        };
        narrow.extend(&rest.split_off(..length * runs)?[..length]);
    }
    (widened(&narrow, parts).ok()? == wide).then_some(narrow)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARTS: [Part; 3] = [Part::Repeated(2), Part::Padded(1), Part::Kept(1)];

    #[test]
    fn only_a_widened_body_narrows_again() {
        let wide = widened(&[1, 2, 3, 4], &PARTS).unwrap();
        assert_eq!(wide, [1, 2, 1, 2, 3, 0, 4]);
        assert_eq!(narrowed(&wide, &PARTS).unwrap(), [1, 2, 3, 4]);
        assert_eq!(narrowed(&[1, 2, 1, 2, 3, 9, 4], &PARTS), None);
    }

    #[test]
    fn a_body_of_another_length_is_refused() {
        assert!(widened(&[1, 2, 3], &PARTS).is_err() && widened(&[0; 5], &PARTS).is_err());
    }
}
