//! The workers' WebAssembly module, which is built for speed and fetched only when it is needed.

fn main() {
    #[cfg(target_arch = "wasm32")]
    offerlab::start_engine();
}
