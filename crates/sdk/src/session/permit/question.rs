//! A call, as a person is shown it.

use abide_core::permissions::{Answer, Edit, Need, Question};
use abide_core::text::count;
use abide_core::{Attendance, Change, FileEdit, Operation, build};

use super::needs::PendingCall;
use crate::approvals::wording;
use crate::session::{Session, edit, message};
use crate::workspace::{Content, read_bytes, resolve};

impl Session<'_> {
    pub(super) fn question(&self, pending: &PendingCall) -> Question {
        let PendingCall {
            policy,
            tool,
            rules,
            needs,
            ..
        } = pending;
        let broad = rules.is_empty() && needs.all.iter().all(|need| need.scope().is_some());
        // A background job has no turn that the person follows, and what it runs should not be saved for good.
        let watched = self.action.attendance != Attendance::Absent;
        let prefix = needs
            .prefix
            .as_ref()
            .filter(|_| broad && watched)
            .map(ToString::to_string);
        let answers = [
            (Answer::Once, true),
            (Answer::Turn, broad && watched),
            (Answer::Session, broad),
            (Answer::SavePrefix, prefix.is_some()),
            (Answer::Refuse(String::new()), true),
        ];
        let mut scopes: Vec<String> = needs
            .all
            .iter()
            .filter_map(Need::scope)
            .map(|it| it.to_string())
            .collect();
        scopes.sort();
        scopes.dedup();
        let asking = message::by_rule(policy, rules).into_iter();
        let asking = asking.map(|(rule, _)| {
            format!(
                "rule \"{}\" from {}: \"{}\"",
                rule.id, rule.source, rule.text
            )
        });

        let mut question = build!(Question {
            title: self.title(pending),
            asker: self.asker(),
            reasons: asking.chain(needs.reasons()).collect(),
            high_risk: needs.all.iter().any(Need::is_high_risk),
            answers: answers
                .into_iter()
                .filter_map(|(answer, applies)| applies.then_some(answer))
                .collect(),
            scope: broad.then(|| scopes.join(" and ")),
            prefix,
        });
        match &tool.operation {
            Operation::Shell { command } => {
                question.size = count(command.lines().count(), "line");
                question.command = Some(command.clone());
            }
            Operation::Edit { files } => {
                files
                    .iter()
                    .for_each(|file| self.show_edit(file, &mut question));
                question.size = wording::size(&question.changes);
                if files.len() == 1 && self.edit_of(&files[0]) == Edit::Overwrite {
                    question.size.insert_str(0, "overwrites, ");
                }
            }
            _ if tool.input.is_null() => {}
            _ => question
                .details
                .extend(format!("{:#}", tool.input).lines().map(String::from)),
        }
        question
    }

    pub(super) fn title(&self, PendingCall { tool, call, .. }: &PendingCall) -> String {
        match (&tool.operation, &call.subject.shell) {
            (_, Some(line)) => {
                let outermost = line
                    .commands
                    .iter()
                    .filter(|command| command.wrapper.is_none());
                let mut programs: Vec<&str> = outermost
                    .map(|command| command.path.text.as_str())
                    .collect();
                programs.dedup();
                format!(
                    "Run {}",
                    if (1..=4).contains(&programs.len()) {
                        programs.join(", ")
                    } else {
                        "a script".into()
                    }
                )
            }
            (Operation::Edit { files }, _) => match &files[..] {
                [file] if file.deletes => format!("Delete {}", self.shown_path(file)),
                [file] if file.after.is_some() => format!("Write {}", self.shown_path(file)),
                [file] => format!("Edit {}", self.shown_path(file)),
                _ => format!("Edit {}", count(files.len(), "file")),
            },
            _ => format!("Use {}", tool.tool),
        }
    }

    fn asker(&self) -> String {
        let agent = self
            .action
            .agent
            .as_ref()
            .map_or("the main agent", |agent| &agent.kind);
        let step = self
            .action
            .plan_step
            .as_ref()
            .map(|step| format!(", step {step}"))
            .unwrap_or_default();
        let job = if self.action.attendance == Attendance::Absent {
            " of a background job"
        } else {
            ""
        };
        let place = self
            .engine
            .root()
            .and_then(|root| root.file_name())
            .map(|name| format!(" in {}", name.display()));
        format!("{agent}{job}{}{step}", place.unwrap_or_default())
    }

    /// Where the write lands, through any link.
    pub(super) fn shown_path(&self, file: &FileEdit) -> String {
        let whole = self.cwd().join(&file.path);
        self.engine
            .workspace
            .locate(&whole)
            .unwrap_or_else(|| resolve(&whole).display().to_string())
    }

    fn show_edit(&self, file: &FileEdit, question: &mut Question) {
        let path = self.shown_path(file);
        let before = match (&file.before, self.engine.root()) {
            (Some(text), _) => Content::of(text.clone()),
            (None, None) => self.engine.workspace.read(&path),
            (None, Some(root)) => match read_bytes(&root.join(&path)) {
                Ok(bytes) => bytes.map_or(Content::Absent, |bytes| Content::decode(&bytes)),
                Err(error) => Content::Opaque(error.to_string()),
            },
        };
        if let Content::Opaque(why) = &before {
            question
                .details
                .push(format!("The present {path} cannot be shown: {why}."));
        }
        let old = before
            .exists()
            .then(|| before.text().unwrap_or_default().to_owned());
        match edit::result_of(file, &before) {
            Some(after) => question.changes.push(Change::new(
                path,
                old,
                after.into_text().or(file.after.clone()),
            )),
            None if file.replacements.is_empty() => question
                .details
                .push(format!("The new {path} is not known.")),
            // The host may find the old text where we do not, so each part is shown as it was given.
            None => question.changes.extend(
                file.replacements
                    .iter()
                    .map(|(old, new)| Change::modified(&path, old, new)),
            ),
        }
    }
}
