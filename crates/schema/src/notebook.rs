//! Jupyter notebooks. Rules are about the code in their cells, not about the JSON around it.

use serde::Deserialize;
use serde_json::Value;

/// Outputs, which may hold whole images, are not kept.
#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: Value,
}

/// A Python notebook as a script: its cells in order, with all that is not Python as comments. `None` for other text.
pub fn script(json: &str) -> Option<String> {
    let Notebook { cells, metadata } = serde_json::from_str(json).ok()?;
    let language = metadata["language_info"]["name"]
        .as_str()
        .or(metadata["kernelspec"]["language"].as_str());
    if language.is_some_and(|language| !language.eq_ignore_ascii_case("python")) {
        return None;
    }
    let mut script = String::new();
    for Cell { cell_type, source } in cells {
        let parts = source
            .as_array()
            .map_or(std::slice::from_ref(&source), Vec::as_slice);
        let source: String = parts.iter().filter_map(Value::as_str).collect();
        let is_python = cell_type == "code" && !source.starts_with("%%");
        for line in source.lines() {
            let is_magic = line.starts_with(['%', '!']);
            script.extend([if is_python && !is_magic { "" } else { "# " }, line, "\n"]);
        }
        script.push('\n');
    }
    Some(script)
}
