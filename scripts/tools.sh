# shellcheck shell=bash
# The other scripts source this file. Each need_* function puts a tool on PATH. A tool that is
# missing or too old is installed into the user's cache folder, where a fresh clone finds it again.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

cache="${XDG_CACHE_HOME:-$HOME/.cache}/offerlab"
mkdir -p "$cache"
PATH="$cache/bin:$PATH"

# Trunk.toml refuses any other line of Trunk.
trunk_version=0.21
# The release of wasm-opt that Trunk downloads when there is no usable one.
wasm_opt_release=version_123
# The Rust that is installed from conda-forge when rustup is not there.
conda_rust_version=1.96

have() {
  command -v "$1" >/dev/null 2>&1
}

say() {
  printf '==> %s\n' "$*" >&2
}

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# at_least VERSION MINIMUM: whether a dotted version number is the minimum or later.
at_least() {
  printf '%s\n' "$2" "$1" | sort -V -C
}

# from_conda FOLDER PROGRAM PACKAGE...: puts conda-forge's build of PROGRAM first on PATH.
from_conda() {
  local prefix="$cache/$1" program="$2" client
  shift 2
  if [ ! -x "$prefix/bin/$program" ]; then
    client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    say "Installing $* from conda-forge"
    "$client" create -q -y -p "$prefix" -c conda-forge "$@" >&2 || return 1
  fi
  PATH="$prefix/bin:$PATH"
}

# from_debian PACKAGE...: installs from the system's packages, which only root may do.
from_debian() {
  have apt-get && [ "$(id -u)" = 0 ] || return 1
  say "Installing $* from Debian"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >&2
}

minimum_rust() {
  sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml
}

have_recent_rust() {
  have rustc && at_least "$(rustc --version | cut -d' ' -f2)" "$(minimum_rust)"
}

have_wasm_target() {
  [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]
}

need_rust() {
  have_recent_rust && have_wasm_target && return
  # If conda-forge's Rust is in the cache, then rustup has already been tried here.
  if [ ! -x "$cache/rust/bin/rustc" ] && have rustup; then
    if ! have_recent_rust; then
      export RUSTUP_TOOLCHAIN
      RUSTUP_TOOLCHAIN=$(minimum_rust)
      have_recent_rust || rustup toolchain install "$RUSTUP_TOOLCHAIN" || unset RUSTUP_TOOLCHAIN
    fi
    have_recent_rust && rustup target add wasm32-unknown-unknown && return
  fi
  from_conda rust rustc "rust=$conda_rust_version" \
    "rust-std-wasm32-unknown-unknown=$conda_rust_version" ||
    fail "Rust $(minimum_rust) or later is needed, with the wasm32-unknown-unknown target." \
      "Install rustup (https://rustup.rs) or micromamba, then run this again."
}

# Rust links with the C compiler, and the command line's memory allocator is written in C.
need_c_compiler() {
  have cc || from_conda c-compiler cc c-compiler ||
    fail "A C compiler is needed. On Debian or Ubuntu, install build-essential."
}

need_trunk() {
  case "$(trunk --version 2>/dev/null)" in
    "trunk $trunk_version."*) return ;;
  esac
  from_conda trunk trunk "trunk=$trunk_version" ||
    cargo install --locked --force --root "$cache" trunk --version "^$trunk_version" ||
    fail "Trunk $trunk_version is needed: see https://trunkrs.dev"
}

# The version of wasm-bindgen's command must be exactly that of its crate.
wasm_bindgen_version() {
  sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock
}

have_wasm_bindgen() {
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $(wasm_bindgen_version)" ]
}

# Trunk downloads wasm-bindgen from its releases page. Where that is out of reach, it is built.
need_wasm_bindgen() {
  local version releases=https://github.com/wasm-bindgen/wasm-bindgen/releases
  have_wasm_bindgen && return
  curl -fsIL -m 5 -o /dev/null "$releases" 2>/dev/null && return
  version=$(wasm_bindgen_version)
  say "Building wasm-bindgen $version (a few minutes, once)"
  cargo install --force --root "$cache" wasm-bindgen-cli --bin wasm-bindgen --version "$version" ||
    fail "wasm-bindgen is needed: cargo install wasm-bindgen-cli --version $version"
}

# index.html asks for a pass that older releases lack, such as the one in Debian 12.
have_usable_wasm_opt() {
  case "$(wasm-opt --help 2>/dev/null)" in
    *--reorder-functions-by-name*) return 0 ;;
    *) return 1 ;;
  esac
}

# Only a release build runs wasm-opt.
need_wasm_opt() {
  have_usable_wasm_opt || from_conda binaryen wasm-opt 'binaryen>=121' || true
  if ! have_usable_wasm_opt; then
    say "Leaving wasm-opt for Trunk to download"
    # Trunk takes any wasm-opt that is on PATH, unless it is asked for one release.
    export TRUNK_TOOLS_WASM_OPT="$wasm_opt_release"
    unset TRUNK_OFFLINE
  fi
}

need_page_tools() {
  need_rust
  need_c_compiler
  need_trunk
  need_wasm_bindgen
  cargo fetch --locked
  # With nothing left to download, Trunk need not wait for a network that may not be there.
  if have_wasm_bindgen; then
    export TRUNK_OFFLINE=true
  fi
}

need_release_tools() {
  need_page_tools
  need_wasm_opt
}

need_shellcheck() {
  have shellcheck || from_conda shellcheck shellcheck shellcheck || from_debian shellcheck ||
    fail "ShellCheck is needed: see https://www.shellcheck.net, or install micromamba."
}

need_rust_linters() {
  if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    rustup component add clippy rustfmt || fail "Clippy and rustfmt are needed."
  fi
}

have_recent_node() {
  have npm && have node && at_least "$(node --version | tr -d v)" 20
}

need_node() {
  have_recent_node || from_conda node npm 'nodejs>=20' ||
    fail "Node.js 20 or later is needed: see https://nodejs.org, or install micromamba."
}

browser_on_path() {
  command -v chromium || command -v chromium-browser || command -v google-chrome
}

firefox_on_path() {
  command -v firefox || command -v firefox-esr
}

need_firefox() {
  FIREFOX=${FIREFOX:-$(firefox_on_path || true)}
  if [ -z "$FIREFOX" ]; then
    from_debian firefox-esr || from_conda firefox firefox firefox ||
      fail "Firefox is needed. Install it, or set FIREFOX to its path."
    FIREFOX=$(firefox_on_path)
  fi
  export FIREFOX
}

# Afterwards CHROMIUM names a browser, or is empty if Playwright has its own. FIREFOX names another.
need_browser_tests() {
  need_node
  local installed=tests/browser/node_modules/.package-lock.json
  if [ ! "$installed" -nt tests/browser/package-lock.json ]; then
    npm ci --prefix tests/browser --no-audit --no-fund
  fi
  CHROMIUM=${CHROMIUM:-$(browser_on_path || true)}
  if [ -z "$CHROMIUM" ] && ! (cd tests/browser && npx playwright install chromium); then
    from_debian chromium || fail "Chromium is needed. Install it, or set CHROMIUM to its path."
    CHROMIUM=$(browser_on_path)
  fi
  export CHROMIUM
  need_firefox
}
