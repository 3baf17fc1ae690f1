//! Runs every scenario file of the gallery and of `tests/scenarios`, each as tests of its own.
//!
//! `expectations::FILE` verifies the file's `expect` entries. `digests::FILE` holds the file and
//! each of its what-ifs to the digests in `tests/released/digests.txt`.

#[cfg(not(target_arch = "wasm32"))]
mod trials;

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials::all()).exit();
}
