//! Git's refspecs.

/// The branch that a refspec pushes to.
pub(super) fn destination(refspec: &str) -> &str {
    let name = refspec
        .rsplit(':')
        .next()
        .unwrap_or(refspec)
        .trim_start_matches('+');
    name.strip_prefix("refs/heads/").unwrap_or(name)
}

pub(super) fn is_tag(name: &str) -> bool {
    let version = name.strip_prefix('v').unwrap_or(name);
    name.starts_with("refs/")
        || (version.starts_with(|c: char| c.is_ascii_digit()) && version.matches('.').count() > 1)
}
