//! Checks that take a name for something that the words beside it only suggest.

use abide_core::Check;
use abide_core::check::{CommitPart, Mode};

use super::{Context, Draft, is_command};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Term, Terms};
use crate::readers::offline::knowledge::{files, tools};

pub(super) fn is_guess(draft: &Draft, clause: &Clause<'_>, context: &Context<'_, '_>) -> bool {
    let terms = &clause.terms[..];
    let code = terms.texts(Span).first().copied().unwrap_or_default();
    match &draft.check {
        // "Run `quick` instead of `full`" may be about tasks; "commit as the bot, not as the user" bans no commit.
        Check::Command(check) if !clause.cure.is_empty() => {
            !check.commands.iter().any(|it| is_command(it) || it.split(' ').any(tools::is_program))
                || terms.get(2..).is_some_and(|banned| banned.are_all(Human | Because))
        }
        // "Never format by hand (`make fmt`)" and "no unsigned commits (`git commit -S`)" show the right way.
        Check::Command(_) => !clause.examples.is_empty() && !terms.has(Span | Run) && terms.iter().any(is_lack),
        // Beside "commit", to add a file is to stage it.
        Check::Path(_) => terms.says("add") && terms.says("commit stage"),
        // "Branch format: `ABC-12-title`" shows one name.
        Check::Commit(check) if check.part == CommitPart::NewBranch && check.mode == Mode::Require => {
            code.contains(|c: char| c.is_ascii_digit()) && !code.contains(['<', '[', '{', '\\'])
        }
        // What is read or created may be a file, a table or a class, and is not banned wherever it is named.
        Check::Code(_) if terms.iter().any(handles) && is_word(code) => true,
        check => {
            check.reads_content() && !terms.has(Pronoun) && draft.place.paths.iter().any(|it| is_lent(it, context))
        }
    }
}

fn is_lack(word: &Term<'_>) -> bool {
    word.says("by_hand manually manual") || word.text.starts_with("un") && word.is_participle()
}

fn handles(verb: &Term<'_>) -> bool {
    verb.is(Read | Create) && verb.is_order() && !verb.is(Use) || verb.says("write_to")
}

fn is_word(code: &str) -> bool {
    code.contains(char::is_lowercase) && !code.contains(['.', '(', ':', '[', '$'])
}

/// Whether `path` is one file that a neighbour or a heading's bracket names: "Formatting (`style.toml`)".
fn is_lent(path: &String, context: &Context<'_, '_>) -> bool {
    let is_named_as_scope = context.setting.place.paths.contains(path) && !context.setting.heading.contains('(');
    context.outer.paths.contains(path) && !is_named_as_scope && !files::is_folder(path) && !path.contains('*')
}
