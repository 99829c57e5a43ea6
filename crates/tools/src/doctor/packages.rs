//! Whether Abide's plugin, extension or package for a host will work.

use abide_schema::Host;

use super::accepted;
use super::finding::Finding;
use crate::install::{Enabled, Installer, line, package_hooks};

pub(super) fn examine(installer: &Installer, host: &dyn Host, enabled: &Enabled) -> Vec<Finding> {
    let (name, kind) = (host.name(), enabled.package.kind);
    let mut findings = vec![if line::is_found(&installer.home, installer.environment) {
        Finding::good(name, format!("installed as its {kind}"))
    } else {
        Finding::problem(
            name,
            format!("its {kind} cannot find `abide`, which is not on the PATH"),
            format!("abide init {name}"),
        )
    }];
    if let Ok(hooks) = package_hooks(host) {
        let place = format!("{}:{}", enabled.id, enabled.package.hooks);
        findings.extend(accepted::examine_package(installer, host, &place, &hooks));
    }
    findings
}
