//! How a rubric names the rubrics that it extends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Git would hand any other scheme to a program of that name.
const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// Rules that are kept elsewhere: in a folder with instruction files or a `.abide/rubric.json` of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = r#"an entry of `extends`, such as {"name": "team", "path": "shared/rules"}"#
)]
#[non_exhaustive]
pub struct SharedRubric {
    /// Stands before the ids of its rules, and before its files in messages.
    pub name: String,
    /// The URL of the git repository that holds the folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<String>,
    /// With `git`: the full id of the commit whose rules hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// With `git`: the branch or tag that `abide shared update` follows, if not the default branch.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The folder: inside that repository, or else relative to this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl SharedRubric {
    /// The schemes that a URL may have, as `GIT_ALLOW_PROTOCOL` lists them.
    #[doc(hidden)]
    pub fn protocols() -> String {
        SCHEMES.join(":")
    }

    /// Why it cannot be used. A cloned file may have written it, so nothing in it may pass for an option or a program.
    #[doc(hidden)]
    pub fn fault(&self) -> Option<String> {
        let is_commit = |id: &String| {
            matches!(id.len(), 40 | 64) && id.bytes().all(|it| it.is_ascii_hexdigit())
        };
        let is_unpinned = self.git.is_some() && !self.commit.as_ref().is_some_and(is_commit);
        self.fault_before_pinning().or_else(|| {
            is_unpinned.then(|| {
                format!(
                    "`commit` must be the full id of a commit; `abide shared update {}` pins one",
                    self.name
                )
            })
        })
    }

    /// The same, but for its `commit`.
    #[doc(hidden)]
    pub fn fault_before_pinning(&self) -> Option<String> {
        if !crate::rule::is_id(&self.name) || self.name.starts_with('-') {
            return Some("a name is made of ASCII letters, digits and `-`".into());
        }
        let Some(url) = &self.git else {
            let is_folder =
                self.path.is_some() && self.commit.is_none() && self.reference.is_none();
            return (!is_folder).then(|| "it needs `git` and `commit`, or else only `path`".into());
        };
        let is_refspec = |name: &&String| {
            name.is_empty()
                || name.starts_with(['-', '+'])
                || name
                    .contains(|c: char| c.is_whitespace() || c.is_control() || ":*^~".contains(c))
        };
        if let Some(name) = self.reference.as_ref().filter(is_refspec) {
            return Some(format!("`{name}` is no branch, tag or commit"));
        }
        url_fault(url)
    }

    /// Whether git takes `url` for an address, and not for a path.
    #[doc(hidden)]
    pub fn is_remote(url: &str) -> bool {
        // One letter before the colon is a drive.
        url.split_once(':')
            .is_some_and(|(host, _)| host.len() > 1 && !host.contains(['/', '\\']))
    }
}

fn url_fault(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://").unwrap_or(("ssh", url));
    let authority = rest.split('/').next().unwrap_or_default();
    let (user, host) = authority.rsplit_once('@').unwrap_or_default();
    let names_helper = url
        .split_once("::")
        .is_some_and(|(helper, _)| !helper.contains(['/', '[']));
    if names_helper || !SCHEMES.contains(&scheme) {
        Some(format!(
            "`git` must be a path, or a URL of {}",
            SCHEMES.join(", ")
        ))
    } else if rest.is_empty()
        || rest.starts_with('-')
        || host.starts_with('-')
        || url.contains(char::is_control)
    {
        Some("`git` is no URL".into())
    } else if user.contains(':') {
        Some("its URL holds a password; leave that to git's credential helper".into())
    } else {
        None
    }
}

/// Where the rules come from: `URL at 1a2b3c4d5e6f, in FOLDER`, or the folder.
impl std::fmt::Display for SharedRubric {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Some(url) = &self.git else {
            return write!(out, "{}", self.path.as_deref().unwrap_or_default());
        };
        write!(out, "{url}")?;
        if let Some(commit) = &self.commit {
            write!(out, " at {commit:.12}")?;
        }
        self.path.iter().try_for_each(|it| write!(out, ", in {it}"))
    }
}
