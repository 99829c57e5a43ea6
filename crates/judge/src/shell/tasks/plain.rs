//! A required script that is one plain command, which the agent may as well type itself.

use abide_core::shell::{Invocation, ShellLine, Word};

use crate::programs::{LAUNCHERS, VOLUME_FLAGS};
use crate::shell::paths;

/// Whether `command` is all of the script that `required` starts.
pub(super) fn spells_out(command: &Invocation, required: &ShellLine) -> bool {
    only_command(required).is_some_and(|wanted| is_same(wanted, command))
}

/// The command of the script that `required` starts, without its launcher. A prerequisite or a hook is a second one.
fn only_command(required: &ShellLine) -> Option<&Invocation> {
    let [start] = &required.commands[..] else {
        return None;
    };
    let commands = &start.script.as_ref()?.line.commands;
    let is_launcher = |command: &&Invocation| {
        let text = command.to_string();
        LAUNCHERS
            .iter()
            .any(|it| text.starts_with(&format!("{it} ")))
    };
    let is_one = commands.iter().skip(1).all(|it| it.wrapper.is_some());
    let command = commands.iter().find(|it| !is_launcher(it))?;
    (is_one && command.decides_status && command.args.iter().all(|it| !it.dynamic))
        .then_some(command)
}

fn is_same(wanted: &Invocation, command: &Invocation) -> bool {
    let counts = |word: &&Word| !VOLUME_FLAGS.contains(&word.text.as_str());
    wanted.program == command.program
        && paths::join("", &wanted.folder) == paths::join("", &command.folder)
        && wanted
            .args
            .iter()
            .filter(counts)
            .map(|it| &it.text)
            .eq(command.args.iter().filter(counts).map(|it| &it.text))
        && wanted
            .assignments
            .iter()
            .all(|it| command.assignments.contains(it))
}
