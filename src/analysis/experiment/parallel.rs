#[cfg(not(target_arch = "wasm32"))]
use rayon::prelude::*;

/// On every core where there are threads, and always in the order given.
pub fn map<Item: Send, Output: Send>(
    items: Vec<Item>,
    work: impl Fn(Item) -> Output + Send + Sync,
) -> Vec<Output> {
    #[cfg(not(target_arch = "wasm32"))]
    return items.into_par_iter().with_max_len(1).map(work).collect();
    #[cfg(target_arch = "wasm32")]
    items.into_iter().map(work).collect()
}
