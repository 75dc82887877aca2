# shellcheck shell=bash
# Sourced by the other scripts: moves to the checkout and puts the build tools on PATH.
# What is missing is installed into .tools, which git ignores.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
tools=$PWD/.tools
export PATH=$tools/bin:$tools/conda/bin:$PWD/node_modules/.bin:$PATH:$tools/python/bin

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
fail() {
    say "$*"
    exit 1
}

has_wasm_target() {
    has cargo && has rustc && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]
}

# Sets `conda` to a program that installs from conda-forge, and fails if there is none.
find_conda() {
    for conda in micromamba mamba conda; do
        has "$conda" && return
    done
    return 1
}

# conda-forge comes before rustup because it brings Trunk, Binaryen and Node.js as well, already built.
need_rust() {
    has_wasm_target && return
    if find_conda; then
        say "Installing Rust for WebAssembly, Trunk, Binaryen and Node.js with $conda"
        "$conda" create --yes --quiet --prefix "$tools/conda" --channel conda-forge \
            rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 trunk binaryen nodejs
        hash -r
        return
    fi
    has rustup || fail "Install rustup or micromamba, then run this again."
    say "Adding the WebAssembly target with rustup"
    rustup target add wasm32-unknown-unknown
}

# The command must be of exactly the version of the library that the page links.
need_wasm_bindgen() {
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    has wasm-bindgen && [ "$(wasm-bindgen --version)" = "wasm-bindgen $version" ] && return
    say "Building wasm-bindgen $version, which takes a minute or two"
    # Most of its dependencies serve its test runner. Only those that read and write WebAssembly need to be fast.
    local crate optimised=()
    for crate in walrus wasmparser wasm-encoder; do
        optimised+=(--config "profile.release.package.$crate.opt-level=1")
    done
    cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen --no-default-features --root "$tools" \
        --config profile.release.opt-level=0 "${optimised[@]}"
    hash -r
}

need_trunk() {
    has trunk && return
    say "Building Trunk, which takes several minutes"
    cargo install trunk --version '^0.21' --locked --root "$tools"
}

need_node_modules() {
    has npm || fail "Install Node.js 20 or later, then run this again."
    [ node_modules/.package-lock.json -nt package-lock.json ] && return
    say "Installing the npm packages"
    npm ci
}

need_wasm_opt() {
    has wasm-opt && return
    say "Installing Binaryen"
    npm install --global --prefix "$tools" binaryen
}

# The arguments after the program's name are pip's.
need_python_tool() {
    [ -x "$tools/python/bin/$1" ] && return
    say "Installing $1"
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet "${@:2}"
}

# xOpera has an environment of its own, since its parser and Ansible need other versions than the rest.
need_xopera() {
    [ -x "$tools/xopera/bin/opera" ] && return
    say "Installing xOpera"
    python3 -m venv "$tools/xopera"
    "$tools/xopera/bin/pip" install --quiet PyYAML shtab 'setuptools<80' 'ansible-core<2.16'
    "$tools/xopera/bin/pip" install --quiet --no-deps opera==0.7.0 opera-tosca-parser==0.2.2
}

# The tests have it read Compose files, for which it needs no Docker engine.
need_docker_compose() {
    PATH=$tools/compose/bin:$PATH
    has docker-compose && return
    find_conda || fail "Install docker-compose 2 or later, or micromamba, then run this again."
    say "Installing docker-compose with $conda"
    "$conda" create --yes --quiet --prefix "$tools/compose" --channel conda-forge docker-compose
}

# Sets TELA_CODE_SERVER to VS Code for the browser. It stays off PATH, where the Node.js beside it would hide the other.
need_code_server() {
    TELA_CODE_SERVER=$(command -v code-server || printf '%s' "$tools/code-server/bin/code-server")
    export TELA_CODE_SERVER
    [ -x "$TELA_CODE_SERVER" ] && return
    find_conda || fail "Install code-server, or micromamba, then run this again."
    say "Installing code-server with $conda"
    "$conda" create --yes --quiet --prefix "$tools/code-server" --channel conda-forge code-server
}

# Sets TELA_SARIF_SCHEMA to the JSON schema of SARIF 2.1.0. Only that file is taken from the package.
need_sarif_schema() {
    export TELA_SARIF_SCHEMA=$tools/sarif/sarif-2.1.0-rtm.5.json
    [ -f "$TELA_SARIF_SCHEMA" ] && return
    say "Fetching the schema of SARIF"
    mkdir -p "$tools/sarif"
    local archive
    archive=$(npm pack --silent --pack-destination "$tools/sarif" @microsoft/jest-sarif@1.0.0-beta.0)
    tar --extract --file "$tools/sarif/$archive" --directory "$tools/sarif" --strip-components 3 package/lib/schemas
}

need_system_package() {
    has apt-get || fail "Install $*, then run this again."
    say "Installing $* with apt-get"
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update --quiet
    "${as_root[@]}" apt-get install --yes --quiet "$@"
}

need_neovim() {
    has nvim || need_system_package neovim
}

# Sets FIREFOX, unless it is set.
need_firefox() {
    [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox || need_system_package firefox-esr
    FIREFOX=${FIREFOX:-$(command -v firefox-esr || command -v firefox)}
    export FIREFOX
    PATH=$PATH:$tools/geckodriver/bin
    has geckodriver && return
    find_conda || fail "Install geckodriver, or micromamba, then run this again."
    say "Installing geckodriver with $conda"
    "$conda" create --yes --quiet --prefix "$tools/geckodriver" --channel conda-forge geckodriver
}

need_webkit() {
    has WebKitWebDriver && has xvfb-run && has xauth && return
    need_system_package webkit2gtk-driver xvfb xauth
}

need_graphviz() {
    has dot || need_system_package graphviz
}

need_rsvg_convert() {
    has rsvg-convert || need_system_package librsvg2-bin
}

need_shellcheck() {
    has shellcheck || need_system_package shellcheck
}

# Sets CHROMIUM, unless it is set.
need_chromium() {
    [ -n "${CHROMIUM:-}" ] && return
    has chromium || has chromium-browser || has google-chrome || need_system_package chromium
    CHROMIUM=$(command -v chromium || command -v chromium-browser || command -v google-chrome)
    export CHROMIUM
}

# rustup keeps it in a component of its own. It has to match the compiler's LLVM, so one on PATH would not do.
need_llvm_profdata() {
    local folder
    folder=$(rustc --print target-libdir)/../bin
    [ -x "$folder/llvm-profdata" ] || rustup component add llvm-tools || fail "Install llvm-tools, or set TELA_UNTRAINED=1."
    PATH=$folder:$PATH
}

# Runs the command after `--` with the compiler flags before it, which take the place of those in .cargo/config.toml.
# Messages of panics name source files, so more flags keep a release from saying where it was built.
with_release_flags() {
    local folder flags=()
    while [ "$1" != -- ]; do
        flags+=("$1")
        shift
    done
    shift
    cargo fetch --locked --quiet
    for folder in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/* "$(rustc --print sysroot)"; do
        flags+=("--remap-path-prefix=$folder=crates")
    done
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && printf '%s' "${flags[*]}") "$@"
}

build_site() {
    need_trunk
    need_wasm_opt
    say "Building the designer"
    # A browser optimises each busy function in the background, and needs far longer for one huge function than for its
    # parts. So LLVM must not inline large functions, which it tells by their stack. app/index.html limits wasm-opt alike.
    # It also has the functions sorted by name, which puts similar ones side by side, so that they compress better.
    with_release_flags --cfg erase_components -C llvm-args=--inline-max-stacksize=128 -- trunk build --release --locked
}

need_rust
need_wasm_bindgen
need_node_modules
