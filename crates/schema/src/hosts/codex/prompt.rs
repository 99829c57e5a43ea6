//! Tells the user's prompts from the host's own.

/// The host wraps what it says itself in an element with a name like `subagent_notification`.
pub(super) fn is_users(prompt: &str) -> bool {
    let element = prompt
        .trim_start()
        .strip_prefix('<')
        .and_then(|rest| rest.split(['>', ' ']).next());
    let wrapped = element.is_some_and(|name| {
        name.contains('_') && prompt.trim_end().ends_with(&format!("</{name}>"))
    });
    !wrapped && !prompt.trim().is_empty()
}
