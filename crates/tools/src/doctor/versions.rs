//! Whether a host is of a version that its adapter was checked against. Hosts change their hooks without notice.

use std::thread;
use std::time::{Duration, Instant};

use abide_core::text::shorten;
use abide_schema::Host;

use super::Finding;
use crate::install::Installer;

/// Limit (time): A host's `--version`, in `doctor`. Its version is then not known.
const PATIENCE: Duration = Duration::from_secs(10);

/// The version of each of `hosts` that is on the `PATH`. They are asked at once, since some take seconds to start.
pub(super) fn installed(installer: &Installer, hosts: &[&dyn Host]) -> Vec<Option<String>> {
    let deadline = Instant::now() + PATIENCE;
    let ask = |host: &&dyn Host| {
        let program = installer.on_path(host.program());
        thread::spawn(move || pollster::block_on(abide_judge::version_of(&program?, deadline)))
    };
    let asked: Vec<_> = hosts.iter().map(ask).collect();
    asked.into_iter().map(|it| it.join().ok()?).collect()
}

pub(super) fn examine(host: &dyn Host, version: &str) -> Option<Finding> {
    let seen = host.support().versions;
    let known = match seen {
        [] => "its docs".into(),
        seen => seen.join(" and "),
    };
    let text = format!(
        "version {} has not been tried with Abide, which was checked against {known}",
        shorten(version, 40)
    );
    (!seen.contains(&version)).then(|| Finding::note(host.name(), text))
}
