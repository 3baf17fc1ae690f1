//! The page's WebAssembly module, which is built for size.

fn main() {
    #[cfg(target_arch = "wasm32")]
    offerlab::start();
}
