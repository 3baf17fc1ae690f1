//! Spreads independent runs over the cores, where there are threads.

#[cfg(not(target_arch = "wasm32"))]
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// Does `work` on each item, on every core, and returns the outputs in the order of the items.
#[cfg(not(target_arch = "wasm32"))]
pub fn map<Item: Send, Output: Send>(
    items: Vec<Item>,
    work: impl Fn(Item) -> Output + Send + Sync,
) -> Vec<Output> {
    // Each item is a whole run, so it is worth a job of its own.
    items.into_par_iter().with_max_len(1).map(work).collect()
}

/// Does `work` on each item in turn, since the WebAssembly build has no threads.
#[cfg(target_arch = "wasm32")]
pub fn map<Item: Send, Output: Send>(
    items: Vec<Item>,
    work: impl Fn(Item) -> Output + Send + Sync,
) -> Vec<Output> {
    items.into_iter().map(work).collect()
}
