//! The WebAssembly module, which is the library and nothing more.
//!
//! Link-time optimisation works at the level of the last crate, and unrolls no loop if that is built
//! for size. So the library is built for size, and `tools/release/web.sh` builds this for speed.

use whilter_wasm as _;
