//! Generates `docs/reference/` from the command's help, the published schemas, the data files and the marked constants.

mod commands;
mod data;
mod hosts;
mod languages;
mod limits;
mod markdown;
mod names;
mod packages;
mod programs;
mod repository;
mod schemas;
mod sentences;

use std::fs;

const UPDATE: &str = "UPDATE_DOCS=1 cargo test --workspace --test reference";

fn pages() -> Vec<(&'static str, String)> {
    vec![
        ("commands.md", commands::page()),
        ("rubric.md", schemas::page("The rubric", "rubric")),
        ("reading.md", schemas::page("A reader's answer", "reading")),
        (
            "permissions.md",
            schemas::page("Permissions", "permissions"),
        ),
        ("events.md", schemas::page("The event log", "event")),
        ("decisions.md", schemas::page("Decisions", "decision")),
        ("languages.md", languages::page()),
        ("programs.md", programs::page()),
        ("sentences.md", sentences::page()),
        ("limits.md", limits::page()),
    ]
}

#[test]
fn the_reference_is_current() {
    let (folder, pages) = (repository::path("docs/reference"), pages());
    for (name, body) in &pages {
        let page = format!(
            "_This page is generated. To rewrite it, run `{UPDATE}`._\n\n{}\n",
            body.trim_end()
        );
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(name), &page).unwrap();
        }
        let stored = fs::read_to_string(folder.join(name))
            .unwrap_or_default()
            .replace("\r\n", "\n");
        assert!(
            stored == page,
            "docs/reference/{name} is stale; run: {UPDATE}"
        );
    }
    assert_eq!(
        fs::read_dir(folder).unwrap().count(),
        pages.len(),
        "docs/reference holds a page that is not generated"
    );
}
