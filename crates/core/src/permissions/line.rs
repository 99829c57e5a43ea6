//! What a shell line needs: each of its commands must read, or have a prefix of its own.

use super::{Need, Prefix, Terms};
use crate::shell::{Activity, ShellLine, UseKind};

/// A shell line, held against `allow_commands`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LineNeeds {
    /// What no prefix covers.
    pub needs: Vec<Need>,
    /// One more prefix that would cover the whole line.
    pub prefix: Option<Prefix>,
    /// A prefix covers some command.
    pub has_allowed: bool,
    /// It writes files, whether or not it names them.
    pub writes: bool,
}

impl Terms {
    /// What `line` needs.
    pub fn needs_of_line(&self, line: &ShellLine) -> LineNeeds {
        let effects = &line.effects;
        if effects.reads_only && line.unread.is_none() {
            return LineNeeds::default();
        }
        let (needs, covered) = uncovered(line, &self.prefixes);
        let first_open =
            (0..covered.len()).find(|at| !covered[*at] && need_of(line, *at).is_some());
        let suffices = |prefix: &Prefix| {
            uncovered(
                line,
                &[&self.prefixes[..], std::slice::from_ref(prefix)].concat(),
            )
            .0
            .is_empty()
        };
        let prefix = first_open
            .and_then(|at| Prefix::suggested(&line.commands[at]))
            .filter(suffices);
        let writes =
            effects.unnamed_writes || effects.files.iter().any(|file| file.kind != UseKind::Read);
        LineNeeds {
            needs,
            prefix,
            has_allowed: covered.contains(&true),
            writes,
        }
    }
}

/// The needs that `prefixes` leave, and for each command whether they cover it.
fn uncovered(line: &ShellLine, prefixes: &[Prefix]) -> (Vec<Need>, Vec<bool>) {
    let mut started = vec![0_usize; line.commands.len()];
    line.commands
        .iter()
        .filter_map(|command| command.wrapper)
        .for_each(|wrapper| started[wrapper] += 1);

    let mut needs: Vec<Need> = line.unread.iter().cloned().map(Need::Unparsed).collect();
    let mut covered: Vec<bool> = Vec::new();
    let mut add = |need: Need| needs.extend(Some(need).filter(|need| !needs.contains(need)));
    for (at, command) in line.commands.iter().enumerate() {
        // `uv run pytest` covers the `pytest` that it starts, but `sh -c` not a chain.
        let inherits = command
            .wrapper
            .is_some_and(|it| started[it] == 1 && covered.get(it) == Some(&true));
        covered.push(inherits || prefixes.iter().any(|prefix| prefix.covers(command)));
        need_of(line, at)
            .filter(|need| !covered[at] || need.scope().is_none())
            .into_iter()
            .for_each(&mut add);
    }
    let redirects = line
        .effects
        .files
        .iter()
        .any(|file| file.kind != UseKind::Read && file.named_by.is_none());
    if redirects || line.effects.unnamed_writes {
        add(Need::Write);
    }
    if needs.is_empty() && !covered.contains(&true) {
        needs.push(Need::Command);
    }
    (needs, covered)
}

fn need_of(line: &ShellLine, command: usize) -> Option<Need> {
    Some(
        match line
            .effects
            .activities
            .get(command)
            .copied()
            .unwrap_or_default()
        {
            Activity::Reads => return None,
            Activity::Writes => Need::Write,
            Activity::RunsCode => Need::Run,
            Activity::GitWrite => Need::GitWrite,
            Activity::Push => Need::Push,
            Activity::Send => Need::Send,
            Activity::ChangesElsewhere => Need::Remote,
            Activity::Unknown => Need::Command,
        },
    )
}
