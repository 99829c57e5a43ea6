//! Walks a script's tree: which commands run, after which others, and whose failure fails the line.

use std::collections::HashMap;

use abide_core::shell::{Activity, Dialect, ShellLine, UseKind};
use tree_sitter::Node;

use super::walker::{Context, Outcome, Walker};
use crate::shell::parse::{Outline, RawWord, Token, children, tokens};
use crate::shell::windows::dialect_of;

/// Limit (shell): Words of a `for` loop that is read once for each. With more, its variable is unknown.
const MAX_UNROLLED: usize = 8;

/// Reads a shell line, as POSIX unless it is plainly not. `wrappers` are the user's own programs that run the rest of their arguments.
///
/// ```
/// let line = abide_judge::parse_shell("cd web && sudo sh -c 'rm -rf dist'", &[]);
///
/// let programs: Vec<&str> = line.commands.iter().map(|command| command.program.as_str()).collect();
/// assert_eq!(programs, ["cd", "sudo", "sh", "rm"]);
/// assert_eq!(line.effects.files[0].path, "web/dist");
/// ```
pub fn parse_shell(line: &str, wrappers: &[String]) -> ShellLine {
    parse_shell_as(line, dialect_of(line), wrappers)
}

/// Reads a line that is known to go to a shell of this `dialect`.
pub fn parse_shell_as(line: &str, dialect: Dialect, wrappers: &[String]) -> ShellLine {
    let mut walker = Walker::new(line, dialect, wrappers);
    let outcome = walker.text(line, &Context::default());
    let mut line = walker.line;
    for index in outcome
        .ensures
        .into_iter()
        .filter(|_| line.unread.is_none())
    {
        line.commands[index].decides_status = true;
    }
    line.effects.reads_only = line.unread.is_none()
        && !line.effects.unnamed_writes
        && line
            .effects
            .activities
            .iter()
            .all(|activity| *activity == Activity::Reads)
        && line
            .effects
            .files
            .iter()
            .all(|file| file.kind == UseKind::Read);
    line
}

impl Walker<'_> {
    pub fn text(&mut self, text: &str, context: &Context) -> Outcome {
        let (tokens, problem) = tokens(text, self.shell.dialect, self.depth);
        problem
            .into_iter()
            .for_each(|problem| self.give_up(problem));
        self.script(&tokens, context)
    }

    pub fn script(&mut self, tokens: &[Token], context: &Context) -> Outcome {
        if let [Token::Simple(only)] | [Token::Simple(only), Token::Mark(";" | "\n")] = tokens {
            return self.nested(|walker| walker.simple(only, context));
        }
        let outline = Outline::of(tokens);
        if let Some(tree) = outline.parse() {
            return self.sequence(&outline, &children(tree.root_node()), context);
        }
        // Another shell may accept it, and bash runs the lines before the error.
        self.give_up("it is not valid bash");
        self.nested(|walker| {
            for token in tokens {
                if let Token::Simple(simple) = token {
                    walker.simple(
                        simple,
                        &Context {
                            branched: true,
                            ..context.clone()
                        },
                    );
                }
            }
            Outcome::default()
        })
    }

    fn sequence(&mut self, outline: &Outline, nodes: &[Node], context: &Context) -> Outcome {
        let (mut context, mut last, mut survived, mut count) =
            (context.clone(), Outcome::default(), Vec::new(), 0);
        let mut statuses: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_named()) {
            let may_be_skipped = self.shell.may_have_left || last.exits;
            let mut outcome = if nodes.get(index + 1).is_some_and(|next| next.kind() == "&") {
                self.subshell(|walker| {
                    walker.statement(
                        outline,
                        *node,
                        &Context {
                            background: true,
                            ..context.clone()
                        },
                    )
                });
                Outcome::default()
            } else {
                self.statement(outline, *node, &context)
            };
            statuses.insert(
                outcome.saves_status.take().unwrap_or_else(|| "?".into()),
                last.ensures,
            );
            if let Some(variable) = &outcome.exits_with {
                outcome
                    .ensures
                    .extend(statuses.remove(variable).unwrap_or_default());
            }
            context.after.extend(&outcome.survived);
            if may_be_skipped {
                outcome.ensures.clear();
            } else {
                survived.append(&mut outcome.survived);
            }
            (last, count) = (outcome, count + 1);
        }
        last.ensures.extend(&survived);
        last.ensures.sort_unstable();
        last.ensures.dedup();
        Outcome {
            survived,
            output: last.output.filter(|_| count == 1),
            ..last
        }
    }

    /// `a && b | c || d`.
    fn statement(&mut self, outline: &Outline, node: Node, context: &Context) -> Outcome {
        let (links, mut sum) = (outline.links(node), Outcome::default());
        for (index, link) in links.iter().enumerate() {
            let mut context = context.clone();
            context.tested |= index + 1 < links.len() || link.is_negated;
            context.branched |= link.on_failure;
            context
                .after
                .extend(sum.ensures.iter().filter(|_| !link.on_failure));
            let next = Some(self.pipeline(outline, &link.stages, &context))
                .filter(|_| !link.is_negated)
                .unwrap_or_default();
            if links.len() == 1 {
                sum = next;
            } else if !link.on_failure {
                sum.ensures.extend(next.ensures);
                sum.fails |= next.fails;
            } else if !next.fails && next.exits_with.as_deref() != Some("?") {
                (sum.ensures, sum.fails) = (Vec::new(), false);
            } else if next.exits {
                sum.survived.clone_from(&sum.ensures);
            }
        }
        if self.shell.errexit && !context.tested && links.len() == 1 {
            sum.survived.clone_from(&sum.ensures);
        }
        sum
    }

    fn stage(&mut self, outline: &Outline, node: Node, context: &Context) -> Outcome {
        self.nested(|walker| match (node.kind(), outline.first(node)) {
            ("command", Some(Token::Simple(simple))) => walker.simple(simple, context),
            ("function_definition", Some(Token::Function(name))) => {
                if let Some(body) = node
                    .child_by_field_name("body")
                    .filter(|_| walker.may_call(name))
                {
                    walker.subshell(|walker| {
                        walker.stage(
                            outline,
                            body,
                            &Context {
                                branched: true,
                                ..context.clone()
                            },
                        )
                    });
                }
                Outcome::default()
            }
            _ => {
                let mut context = context.clone();
                walker.redirect(outline.redirects_after(node), &mut context);
                walker.compound(outline, node, &context)
            }
        })
    }

    /// A function that is named only once does not run in this line, but it may stay in the shell.
    fn may_call(&mut self, name: &str) -> bool {
        let is_called = !self.spend(self.line.text.len())
            || match self.shell.dialect {
                Dialect::Posix => self.line.text.matches(name).nth(1).is_some(),
                // The name may stand in any case, or in an encoded script.
                _ => {
                    self.line
                        .text
                        .to_lowercase()
                        .matches(&name.to_lowercase())
                        .count()
                        != 1
                }
            };
        self.line.effects.unnamed_writes |= !is_called;
        is_called
    }

    fn pipeline(&mut self, outline: &Outline, stages: &[Node], context: &Context) -> Outcome {
        if let [only] = stages {
            return self.stage(outline, *only, context);
        }
        let (mut context, mut sum) = (context.clone(), Outcome::default());
        for stage in stages {
            let start = self.line.commands.len();
            let mut outcome = self.subshell(|walker| walker.stage(outline, *stage, &context));
            context.fed_by.extend(start..self.line.commands.len());
            context.stdin.clone_from(&outcome.output);
            if self.shell.pipefail || (self.line.commands.len() > start && self.hands_failure_on())
            {
                outcome.ensures.append(&mut sum.ensures);
            }
            sum = outcome;
        }
        sum
    }

    fn compound(&mut self, outline: &Outline, node: Node, context: &Context) -> Outcome {
        let (parts, branch) = (
            children(node),
            Context {
                branched: true,
                ..context.clone()
            },
        );
        match (node.kind(), outline.first(node)) {
            ("subshell", _) => {
                return self.subshell(|walker| walker.sequence(outline, &parts, context));
            }
            ("compound_statement" | "do_group", _) => {
                return self.sequence(outline, &parts, context);
            }
            ("if_statement" | "elif_clause", _) => self.conditional(outline, &parts, &branch),
            ("for_statement", Some(Token::For(name, words))) => {
                self.each(outline, node, (name, words), &branch)
            }
            ("case_statement", Some(Token::Case(word))) => {
                self.words(std::slice::from_ref(word), context);
                let items: Vec<Node> = parts
                    .into_iter()
                    .filter(|part| part.kind() == "case_item")
                    .collect();
                self.sequence(outline, &items, &branch);
            }
            ("case_item", Some(Token::Patterns(words))) => {
                self.words(words, context);
                self.sequence(outline, &parts[1..], &branch);
            }
            ("while_statement" | "else_clause", _) => drop(self.sequence(outline, &parts, &branch)),
            _ => self.give_up("it is not valid bash"),
        }
        Outcome::default()
    }

    fn conditional(&mut self, outline: &Outline, parts: &[Node], context: &Context) {
        let until = |ends: fn(&str) -> bool| {
            parts
                .iter()
                .position(|part| ends(part.kind()))
                .unwrap_or(parts.len())
        };
        let (then, otherwise) = (
            until(|kind| kind == "then"),
            until(|kind| kind.ends_with("_clause")),
        );
        let condition = self.sequence(
            outline,
            &parts[..then],
            &Context {
                tested: true,
                ..context.clone()
            },
        );
        let after = [&context.after[..], &condition.ensures].concat();
        self.sequence(
            outline,
            &parts[then..otherwise],
            &Context {
                after,
                ..context.clone()
            },
        );
        self.sequence(outline, &parts[otherwise..], context);
    }

    fn each(
        &mut self,
        outline: &Outline,
        node: Node,
        (name, words): (&str, &[RawWord]),
        context: &Context,
    ) {
        let Some(body) = node.child_by_field_name("body") else {
            return;
        };
        let words = self.words(words, context);
        let unrolls = !context.in_loop && (1..=MAX_UNROLLED).contains(&words.len());
        let values = if unrolls {
            words.into_iter().map(Some).collect()
        } else {
            vec![None]
        };
        for value in values {
            self.assign(name, value);
            self.stage(
                outline,
                body,
                &Context {
                    in_loop: true,
                    ..context.clone()
                },
            );
        }
    }
}
