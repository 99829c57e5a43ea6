//! No line of ours installs someone else's package. `abide` on npm and PyPI is someone else's, and anyone may take a
//! name that we have not published, so every line must say where Abide comes from.

use std::process::Command;

use abide_schema::DISTRIBUTION_NAME;
use toml_edit::DocumentMut;

use crate::repository;

/// A program, and its words after which a package is named. With none, the name follows at once.
const INSTALLERS: &[(&[&str], &[&str])] = &[
    (&["npx", "pnpx", "bunx", "uvx"], &[]),
    (
        &[
            "pip", "pip3", "pipx", "uv", "poetry", "pdm", "conda", "npm", "pnpm", "yarn", "bun",
            "pi", "cargo", "brew",
        ],
        &[
            "install", "i", "add", "upgrade", "update", "download", "binstall", "inject", "dlx",
            "exec",
        ],
    ),
    (&["pipx"], &["run"]),
];

/// The package that a requirement names, if it is one of Abide's names and no source follows.
fn by_name(requirement: &str) -> Option<String> {
    let requirement = requirement.trim_start_matches("npm:").to_lowercase();
    let name = requirement.split(|c: char| !c.is_alphanumeric() && !"-_/".contains(c));
    let name = name.into_iter().next()?.replace('_', "-");
    let is_ours = name == "abide" || name.starts_with("abide-");
    let is_file = [".whl", ".tgz", ".tar.gz", ".rb"]
        .iter()
        .any(|ending| requirement.ends_with(ending));
    let has_source = requirement.contains("git+") || requirement.contains("://");
    (is_ours && !is_file && !has_source && !name.contains('/')).then_some(name)
}

/// Whether one of the commands in `line` asks a registry for Abide.
fn asks_a_registry(line: &str) -> bool {
    let line = line.replace(" @ ", "@");
    line.split(['`', ';', '&', '|', '#']).any(|command| {
        let words: Vec<&str> = command
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'', '\\', '(', ')', ',', '.']))
            .collect();
        let is_one_of = |names: &[&str], word: &str| {
            names.contains(&word.rsplit('/').next().unwrap_or_default())
        };
        let names_abide = |(programs, verbs): &(&[&str], &[&str])| {
            let mut rest = words.iter();
            rest.any(|word| is_one_of(programs, word))
                && (verbs.is_empty() || rest.any(|word| verbs.contains(word)))
                && rest.any(|word| by_name(word).is_some())
        };
        let has_source = words.iter().any(|it| ["--git", "--path"].contains(it));
        !has_source && INSTALLERS.iter().any(names_abide)
    })
}

#[test]
fn a_line_that_names_no_source_is_told_from_one_that_does() {
    for line in [
        "pip install abide",
        r#"raise ImportError("Run: python -m pip install -U 'abide[langchain]>=0.1'.")"#,
        "Use `uv tool install abide-rules`.",
        "pipx upgrade abide",
        "pipx run abide check",
        "entry: npx --yes abide@latest check",
        "cd a && npm i -g abide",
        "pi install npm:abide",
        "cargo install --locked abide-cli",
        "brew install abide-rules",
    ] {
        assert!(asks_a_registry(line), "{line}");
    }
    for line in [
        "pip install '.[langchain]' && abide init",
        "pip install 'abide-rules[langchain] @ git+URL'",
        "pip install abide_rules-0.1.0-cp310-abi3-linux_x86_64.whl",
        "pip uninstall abide",
        "npm install --global ./abide-cli-npm-package.tar.gz",
        "cargo install --locked --git URL abide-cli",
        "cargo run -p abide-examples",
        "pi install ./abide",
        "claude plugin install abide@abide",
    ] {
        assert!(!asks_a_registry(line), "{line}");
    }
}

#[test]
fn no_line_of_ours_asks_a_registry_for_abide() {
    let root = repository::path(".");
    let listed = Command::new("git")
        .args(["ls-files", "-z", "-co", "--exclude-standard"])
        .current_dir(&root)
        .output()
        .unwrap();
    let listed = String::from_utf8(listed.stdout).unwrap();
    assert!(listed.contains("README.md"));
    let mut found = Vec::new();
    // To a test, a command is only data.
    for name in listed.split('\0').filter(|it| !it.contains("/tests/")) {
        let text = std::fs::read_to_string(root.join(name)).unwrap_or_default();
        let lines = text.lines().filter(|line| line.contains("abide"));
        let lines = lines.filter(|line| asks_a_registry(line));
        found.extend(lines.map(|line| format!("{name}: {line}")));
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn our_packages_neither_have_nor_need_the_name_that_is_taken() {
    let toml = |file: &str| -> DocumentMut {
        let text = repository::read(&repository::path(file));
        text.parse().unwrap()
    };
    let (python, release) = (toml("pyproject.toml"), toml("dist-workspace.toml"));
    let project = &python["project"];
    assert_eq!(project["name"].as_str(), Some(DISTRIBUTION_NAME));
    assert_eq!(
        release["dist"]["npm-package"].as_str(),
        Some(DISTRIBUTION_NAME)
    );

    let extras = project.get("optional-dependencies");
    let extras = extras.and_then(|it| it.as_table_like()).into_iter();
    let lists = extras.flat_map(|it| it.iter().map(|(_, list)| list));
    let lists = lists.chain(project.get("dependencies"));
    for requirement in lists.filter_map(|it| it.as_array()).flatten() {
        // One extra may name others, which pip takes from the package in hand.
        let name = by_name(requirement.as_str().unwrap());
        assert!(
            name.is_none_or(|it| it == DISTRIBUTION_NAME),
            "{requirement}"
        );
    }
}
