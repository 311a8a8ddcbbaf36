//! The TypeScript of the types that write their own JSON.

#![allow(dead_code, reason = "each shape is only declared")]

use ts_rs::{Config, TS, TypeVisitor};

use crate::{
    rules::{Move, Position},
    score::{self, Assessment, Wdl},
};

/// For the side to move: in hundredths of a man, or the moves to a forced win (a loss if negative).
#[derive(TS)]
#[ts(type = "{ cp: number, mate?: undefined } | { mate: number, cp?: undefined }")]
struct Score;

#[derive(TS)]
struct AssessmentKeys {
    score: Score,
    /// The result, if it is no estimate.
    proven: Option<Wdl>,
    /// The chances of a win, a draw and a loss, in thousandths.
    wdl: [u32; 3],
}

macro_rules! shapes {
    ($($type:ty => $shape:ty,)*) => {$(
        impl TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(config: &Config) -> String {
                <$shape>::name(config)
            }

            fn inline(config: &Config) -> String {
                <$shape>::inline(config)
            }

            fn inline_flattened(config: &Config) -> String {
                <$shape>::inline_flattened(config)
            }

            fn visit_dependencies(visitor: &mut impl TypeVisitor) {
                <$shape>::visit_dependencies(visitor);
            }

            fn visit_generics(visitor: &mut impl TypeVisitor) {
                visitor.visit::<$shape>();
            }
        }
    )*};
}

shapes! {
    Position => String,
    Move => String,
    score::Score => Score,
    Assessment => AssessmentKeys,
}
