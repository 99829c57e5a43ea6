//! The header says what the library exports.

use std::fs;
use std::path::Path;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap();
    let (header, mut current) = (folder.join("include/abide.h"), Vec::new());
    bindings.write(&mut current);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::create_dir_all(folder.join("include")).unwrap();
        fs::write(&header, &current).unwrap();
    }
    let stored = fs::read_to_string(header).unwrap().replace("\r\n", "\n");
    assert!(
        stored.as_bytes() == current,
        "include/abide.h is stale; run: UPDATE_HEADER=1 cargo test -p abide-ffi"
    );
}
