//! A simulator of the Mesos allocator and its frameworks.
//!
//! Its interfaces are the `offerlab` command, the scenario file and the page. The library only
//! holds their code: it has no public API, and the hidden functions below serve its own binaries and benchmarks.

// The command line and the page are never built together, so each folder is checked for unused code
// in the build that uses all of it: `views`, `charts` and `ui` on wasm32, and the rest natively.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]

mod allocator;
mod analysis;
#[cfg_attr(
    all(target_arch = "wasm32", feature = "page"),
    warn(dead_code, unused_imports)
)]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod charts;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod cluster;
mod engine;
mod export;
mod frameworks;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod hooks;
mod import;
mod logs;
mod model;
mod protocol;
mod replay;
mod scenario;
#[cfg(all(target_arch = "wasm32", feature = "page"))]
#[warn(dead_code, unused_imports)]
mod ui;
mod units;
#[cfg_attr(
    all(target_arch = "wasm32", feature = "page"),
    warn(dead_code, unused_imports)
)]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod views;
#[cfg(all(target_arch = "wasm32", any(feature = "page", feature = "engine")))]
mod worker;

#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main as command_line;
#[cfg(all(target_arch = "wasm32", feature = "page"))]
#[doc(hidden)]
pub use ui::start;
#[cfg(all(target_arch = "wasm32", feature = "engine"))]
#[doc(hidden)]
pub use worker::start_engine;
