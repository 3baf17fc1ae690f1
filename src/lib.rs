//! A simulator of the Mesos allocator and its frameworks.
//!
//! Offerlab's interfaces are the `offerlab` command, the scenario file and the page. The library
//! holds their code and has no public API. Read it with
//! `cargo doc --document-private-items --open`, and start with `docs/architecture.md`, which
//! follows one offer through the code.
//!
//! The modules are declared in the order of their layers, and each uses only those before it.
//!
//! The command line and the page are never built together, so neither build uses all the code.
//! Each module is checked for unused code in the build that does use all of it: `charts`, `views`
//! and `ui` on wasm32, and the rest natively.

#![cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]

// The simulator, which is a pure function from a `SimConfig` to a stream of facts.

mod units;

mod protocol;

mod model;

mod allocator;

mod frameworks;

mod cluster;

mod engine;

// What goes into a run, and what is made of its facts.

mod scenario;

mod logs;

mod analysis;

mod import;

#[cfg_attr(target_arch = "wasm32", warn(dead_code, unused_imports))]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod charts;

mod export;

#[cfg_attr(target_arch = "wasm32", warn(dead_code, unused_imports))]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod views;

mod replay;

// The ways in.

#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod hooks;

#[cfg(not(target_arch = "wasm32"))]
mod cli;

#[cfg(target_arch = "wasm32")]
mod worker;

#[cfg(target_arch = "wasm32")]
#[warn(dead_code, unused_imports)]
mod ui;

#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main as command_line;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub use {ui::start, worker::start_engine};
