//! Links the binary on Linux so that it starts quickly, since each hook is a new process.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=hot.ld");
    println!("cargo::rerun-if-env-changed=ABIDE_LINK_MAP");
    let is_static = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if variable("CARGO_CFG_TARGET_OS") != "linux"
        || variable("CARGO_CFG_TARGET_ENV") != "gnu"
        || is_static
    {
        return;
    }
    // Otherwise the loader patches some 38,000 pointers, most of them in tables that a hook never reads. Libraries,
    // heap and stacks are still placed at random.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // One library less to load.
    let mut wanted = vec!["-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive".to_owned()];
    // Scattered, the code that hooks run costs a page fault for every few functions.
    if variable("PROFILE") == "release" {
        wanted.push(format!("-T{}/hot.ld", variable("CARGO_MANIFEST_DIR")));
    }
    // For benches/order.py, which writes that script.
    wanted.extend(env::var("ABIDE_LINK_MAP").map(|path| format!("-Wl,-Map={path}")));
    for argument in wanted.iter().filter(|it| links_with(it)) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Not every toolchain has the archive, and not every linker takes a script.
fn links_with(argument: &str) -> bool {
    let source = Path::new(&variable("OUT_DIR")).join("probe.rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc
        .arg(&source)
        .args(["--target", &variable("TARGET")])
        .args(["--out-dir", &variable("OUT_DIR")])
        .args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'))
        .args(env::var("RUSTC_LINKER").map(|it| format!("-Clinker={it}")))
        .arg(format!("-Clink-arg={argument}"));
    std::fs::write(&source, "fn main() {}").is_ok()
        && rustc.output().is_ok_and(|it| it.status.success())
}
