//! The `offerlab` command.

/// A large run spends most of its time waiting for memory, and mimalloc uses huge pages.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    offerlab::command_line()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
