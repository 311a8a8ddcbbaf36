//! The instruction set, chosen at run time.
//!
//! An [`Isa`] value proves that the processor has that set. [`Isa::enter`] compiles a closure,
//! and all that inlines into it, for the set; [`dispatch!`] makes the choice once, at the root
//! of a long job.

use std::{env, fmt};

use once_cell::sync::Lazy;

/// Proof that the processor has an instruction set.
pub trait Isa: Copy + Send + 'static {
    /// Runs `work` in a function of its own that is compiled for this set. Mark the closure and
    /// the hot functions that it calls `#[inline(always)]`.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
}

/// What every processor of the target has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar;

impl Isa for Scalar {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

macro_rules! instruction_set {
    ($name:ident, $arch:literal, $detect:ident, $($feature:tt),+) => {
        /// Proof that the processor has this set.
        #[cfg(target_arch = $arch)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        #[cfg(target_arch = $arch)]
        impl $name {
            fn detect() -> Option<Self> {
                ($(std::arch::$detect!($feature))&&+).then_some(Self(()))
            }
        }

        #[cfg(target_arch = $arch)]
        impl Isa for $name {
            #[inline(always)]
            fn enter<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn compiled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: only `detect` makes `self`, after finding every feature.
                unsafe { compiled(work) }
            }
        }
    };
}

instruction_set!(
    Avx2,
    "x86_64",
    is_x86_feature_detected,
    "avx2",
    "fma",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt"
);
instruction_set!(
    Avx512,
    "x86_64",
    is_x86_feature_detected,
    "avx512bw",
    "avx512vl",
    "avx512vnni",
    "fma",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt"
);
instruction_set!(Neon, "aarch64", is_aarch64_feature_detected, "neon");

/// Asks for `item` to be brought into the cache, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(item).cast(), _MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// One of the instruction sets that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Simd {
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// Evaluates `$body` with `$isa` bound to the [`Isa`] inside a [`Simd`].
#[macro_export]
macro_rules! dispatch {
    ($simd:expr, $isa:ident => $body:expr) => {
        match $simd {
            $crate::cpu::Simd::Scalar($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Simd::Avx2($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Simd::Avx512($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Simd::Neon($isa) => $body,
        }
    };
}
pub use dispatch;

/// `WHILTER_SIMD` names a set that is unknown or that this processor lacks.
#[derive(Clone, Debug, thiserror::Error)]
#[error("WHILTER_SIMD={wanted} is not available: this processor has {available}")]
pub struct UnavailableSimd {
    wanted: String,
    available: String,
}

impl Simd {
    /// Every set that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            Some(Self::Scalar(Scalar)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
        ];
        detected.into_iter().flatten()
    }

    /// The set that `WHILTER_SIMD` asks for, if it is set.
    pub fn requested() -> Result<Option<Self>, UnavailableSimd> {
        let wanted = env::var_os("WHILTER_SIMD").unwrap_or_default();
        if wanted.is_empty() {
            return Ok(None);
        }
        let found = Self::available().find(|simd| wanted.eq_ignore_ascii_case(simd.to_string()));
        found.map(Some).ok_or_else(|| UnavailableSimd {
            wanted: wanted.to_string_lossy().into_owned(),
            available: Self::available().map(|s| s.to_string()).collect::<Vec<_>>().join(", "),
        })
    }

    /// The set in use: the requested one if it is available, and otherwise the fastest.
    pub fn chosen() -> Self {
        static CHOSEN: Lazy<Simd> = Lazy::new(|| {
            let requested = Simd::requested().ok().flatten();
            requested.or_else(|| Simd::available().last()).unwrap_or(Simd::Scalar(Scalar))
        });
        *CHOSEN
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        })
    }
}
