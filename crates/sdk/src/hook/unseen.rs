//! Commands that a host will run without a hook.

use abide_core::shell::{Invocation, UseKind};
use abide_core::{Action, Operation, Step};
use abide_judge::programs::is_shell;

/// Whether the action starts a shell that waits for its commands on standard input.
pub(super) fn opens_shell(action: &Action) -> bool {
    let Step::Call { call } = &action.step else {
        return false;
    };
    let Operation::Shell { command } = &call.operation else {
        return false;
    };
    let line = abide_judge::parse_shell_as(command, call.dialect, &[]);
    let is_redirected = line
        .effects
        .files
        .iter()
        .any(|file| file.kind == UseKind::Read && file.named_by.is_none());
    !is_redirected && line.commands.iter().any(waits)
}

fn waits(command: &Invocation) -> bool {
    let is_switch = |word: &str| word.starts_with('-') && !["--help", "--version"].contains(&word);
    is_shell(&command.program)
        && command.args.iter().all(|word| is_switch(&word.text))
        && command.stdin.is_none()
        && command.fed_by.is_empty()
}
