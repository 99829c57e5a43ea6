//! The table in `docs/hosts.md`, from the adapters.

use std::fs;

use abide_schema::{Ability, Basis, HOSTS, Host};

use crate::markdown::{code, table};
use crate::{UPDATE, repository};

const START: &str = "<!-- This table is generated from the adapters. -->\n\n";
const END: &str = "<!-- End of the table. -->";

const COLUMNS: [&str; 8] = [
    "Host",
    "Deny",
    "Ask",
    "Send back",
    "Refuse a stop",
    "Advise",
    "Checked",
    "Personal and project file",
];

fn row(host: &dyn Host) -> [String; 8] {
    let (support, settings) = (host.support(), host.settings());
    let cell = |ability| match ability {
        Ability::Yes => "yes".to_owned(),
        Ability::Partly(limit) => limit.to_owned(),
        Ability::No => "no".to_owned(),
    };
    let basis = match support.basis {
        Basis::Run => "run",
        Basis::Docs => "from its docs",
    };
    [
        format!("{} ({})", host.title(), code(host.name())),
        cell(support.deny),
        cell(support.ask),
        cell(support.send_back),
        cell(support.refuse_stop),
        cell(support.advise),
        format!("{basis} {}", support.versions.join(", ")),
        format!("`~/{}`, `{}`", settings.personal, settings.file),
    ]
}

#[test]
fn the_table_of_hosts_is_current() {
    let file = repository::path("docs/hosts.md");
    let stored = repository::read(&file).replace("\r\n", "\n");
    let (before, rest) = stored.split_once(START).unwrap();
    let (_, after) = rest.split_once(END).unwrap();
    let rows = table(COLUMNS, HOSTS.iter().map(|host| row(*host)));
    let page = [before, START, &rows, END, after].concat();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(file, page).unwrap();
    } else {
        assert!(stored == page, "docs/hosts.md is stale; run: {UPDATE}");
    }
}

/// A host that the table calls run is one that `e2e/run` installs, at that version.
#[test]
fn the_versions_that_were_run_are_those_of_the_end_to_end_tests() {
    let manifests = repository::files(&repository::path("e2e"), "json");
    let pins: String = manifests.iter().map(|it| repository::read(it)).collect();
    for host in HOSTS.iter().filter(|it| it.support().basis == Basis::Run) {
        let versions = host.support().versions;
        let is_pinned = |version: &&str| pins.contains(&format!("{version}\""));
        assert!(
            !versions.is_empty() && versions.iter().all(is_pinned),
            "{}: {versions:?}",
            host.name()
        );
    }
}
