//! Turns the files in `programs/` into static tables, so that a hook parses nothing.

mod programs;

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

const FOLDER: &str = "programs";

fn main() -> io::Result<ExitCode> {
    writeln!(io::stdout(), "cargo::rerun-if-changed={FOLDER}")?;
    // With this, no list of grammars has to repeat the features.
    writeln!(
        io::stdout(),
        "cargo::rustc-env=ABIDE_JUDGE_FEATURES={}",
        env::var("CARGO_CFG_FEATURE").unwrap_or_default()
    )?;
    let Err(error) = write_tables() else {
        return Ok(ExitCode::SUCCESS);
    };
    writeln!(io::stderr(), "{error}")?;
    Ok(ExitCode::FAILURE)
}

fn write_tables() -> Result<(), Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(FOLDER)? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == "toml") {
            let name = path.display().to_string();
            let text = fs::read_to_string(&path).map_err(|error| format!("{name}: {error}"))?;
            files.push((name, text));
        }
    }
    files.sort();
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("programs.rs"),
        programs::generate(&files)?,
    )?;
    Ok(())
}
