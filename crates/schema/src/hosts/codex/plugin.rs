//! Codex lists its plugins in its configuration.

use toml_edit::{DocumentMut, Item};

use crate::package::{Package, Records, is_plugin};

pub(super) const PLUGIN: Package = Package::plugin(
    ".codex-plugin/plugin.json",
    "hooks/codex.json",
    "codex plugin remove",
    find,
);

fn find(records: &Records) -> Option<String> {
    let config = (records.read)(&records.folder.join("config.toml"))?;
    let config: DocumentMut = config.parse().ok()?;
    let is_off = |item: Option<&Item>| item.and_then(Item::as_bool) == Some(false);
    if is_off(config.get("features").and_then(|it| it.get("plugins"))) {
        return None;
    }
    let mut plugins = config.get("plugins")?.as_table_like()?.iter();
    let (id, _) = plugins.find(|(id, plugin)| is_plugin(id) && !is_off(plugin.get("enabled")))?;
    Some(id.to_owned())
}
