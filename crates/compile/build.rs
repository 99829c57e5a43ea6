//! Turns the files in `data/` into statics. Each table becomes one string, which is cut up when it is first used, so a
//! hook that reads no instructions pays nothing.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use toml_edit::{DocumentMut, Item, Table};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let out = std::env::var("OUT_DIR")?;
    let write = |name: &str, code: String| std::fs::write(Path::new(&out).join(name), code);
    let words = read(Path::new("data/words.toml"))?;
    let mut paths = std::fs::read_dir("data/patterns")?
        .map(|it| Ok(it?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    let files = paths
        .iter()
        .map(|path| read(path))
        .collect::<Result<Vec<_>>>()?;
    write("tags.rs", tags(&words))?;
    write("tables.rs", tables(&read(Path::new("data/things.toml"))?)?)?;
    write("sets.rs", sets(&files)?)?;
    Ok(write("patterns.rs", patterns(&files)?)?)
}

fn read(path: &Path) -> Result<Table> {
    let file = std::fs::read_to_string(path)?.parse::<DocumentMut>();
    Ok(file
        .map_err(|cause| format!("{}: {cause}", path.display()))?
        .into_table())
}

fn section<'a>(file: &'a Table, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let entries = file
        .get(name)
        .and_then(Item::as_table)
        .into_iter()
        .flatten();
    entries.map(|(key, value)| (key, value.as_str().unwrap_or_default()))
}

fn tags(words: &Table) -> String {
    let list = |name, show: fn(&str, &str) -> String| {
        section(words, name)
            .map(|(tag, it)| show(tag, it))
            .collect()
    };
    let lists: [String; 3] = [
        list("signs", |tag, signs| format!("(Tag::{tag}, {signs:?}),")),
        list("english", |tag, class| {
            format!("(Tag::{tag}, Class::{class}),")
        }),
        list("words", |tag, phrases| {
            format!("(Tag::{tag}, {phrases:?}),")
        }),
    ];
    let mut names: Vec<&str> = ["marks", "signs", "english", "words"]
        .iter()
        .flat_map(|it| section(words, it))
        .map(|it| it.0)
        .collect();
    names.sort();
    names.dedup();
    let verbs = section(words, "words")
        .map(|it| it.0)
        .skip_while(|it| *it != "Use")
        .take_while(|it| *it != "File");
    let verbs: u128 = verbs
        .filter_map(|verb| names.binary_search(&verb).ok())
        .map(|at| 1 << at)
        .sum();
    let (variants, [signs, classes, phrases]) = (names.join(","), lists);
    format!(
        "#[allow(dead_code, reason = \"patterns name them\")] #[derive(Clone, Copy, Debug)] pub(crate) enum Tag {{ {variants} }}
        static NAMES: &[&str] = &{names:?};
        pub(crate) const VERBS: Tags = Tags({verbs});
        pub(crate) static SIGNS: &[(Tag, &str)] = &[{signs}];
        pub(crate) static CLASSES: &[(Tag, Class)] = &[{classes}];
        pub(crate) static PHRASES: &[(Tag, &str)] = &[{phrases}];"
    )
}

fn tables(things: &Table) -> Result<String> {
    let mut code = String::new();
    for (name, list) in section(things, "names") {
        writeln!(
            code,
            "pub(crate) static {}: Names = Names::new({list:?});",
            name.to_uppercase()
        )?;
    }
    for (name, item) in things.iter().filter(|(name, _)| *name != "names") {
        writeln!(
            code,
            "pub(crate) static {}: Table = Table::new({:?});",
            name.to_uppercase(),
            encode(item)
        )?;
    }
    Ok(code)
}

fn sets(files: &[Table]) -> Result<String> {
    let (mut code, mut all) = (String::new(), String::new());
    for (name, members) in files.iter().flat_map(|file| section(file, "sets")) {
        writeln!(
            code,
            "pub(crate) static {name}: Set = Set::new({members:?});"
        )?;
        write!(all, "({name:?}, &{name}),")?;
    }
    Ok(format!(
        "{code} pub(crate) static ALL: &[(&str, &Set)] = &[{all}];"
    ))
}

fn patterns(files: &[Table]) -> Result<String> {
    let phrases: Vec<_> = files
        .iter()
        .flat_map(|file| section(file, "phrases"))
        .collect();
    let (mut code, mut all) = (String::new(), String::new());
    for (name, item) in files
        .iter()
        .flat_map(|file| file.iter())
        .filter(|it| !["sets", "phrases"].contains(&it.0))
    {
        let (mut text, constant) = (encode(item), name.to_uppercase());
        while let Some((name, pattern)) = phrases
            .iter()
            .find(|(name, _)| text.contains(&format!("%{name}%")))
        {
            text = text.replace(&format!("%{name}%"), &format!("( {pattern} )"));
        }
        writeln!(
            code,
            "pub(crate) static {constant}: Patterns = Patterns::new({text:?});"
        )?;
        for (at, row) in rows(item).enumerate() {
            let (matches, skips) = (values(row.get("matches")), values(row.get("skips")));
            write!(
                all,
                "({name:?}, &{constant}, {at}, &{matches:?}, &{skips:?}),"
            )?;
        }
    }
    Ok(format!(
        "{code} #[cfg(test)] pub(crate) static EXAMPLES: &[super::patterns::Examples] = &[{all}];"
    ))
}

fn rows(item: &Item) -> impl Iterator<Item = &Table> {
    item.as_array_of_tables()
        .into_iter()
        .flatten()
        .chain(item.as_table())
}

fn values(item: Option<&Item>) -> Vec<String> {
    let text = |value: &toml_edit::Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string().trim().into(), String::from)
    };
    match item.and_then(Item::as_array) {
        Some(list) => list.iter().map(text).collect(),
        None => item
            .and_then(Item::as_value)
            .map(text)
            .into_iter()
            .collect(),
    }
}

/// `key=value` for each value, with ASCII's separators of units and records after the values and rows.
fn encode(table: &Item) -> String {
    let field = |(key, item): (&str, &Item)| {
        values(Some(item))
            .iter()
            .map(|it| format!("{key}={it}\x1f"))
            .collect()
    };
    let is_read = |(key, _): &(&str, &Item)| !["matches", "skips"].contains(key);
    rows(table)
        .map(|row| {
            row.iter()
                .filter(is_read)
                .map(field)
                .collect::<Vec<String>>()
                .concat()
                + "\x1e"
        })
        .collect()
}
