//! Walks a script's tree: which commands run, after which others, and whose failure fails the line.

use std::collections::HashMap;
use std::rc::Rc;

use abide_core::build;
use abide_core::shell::{Activity, ShellLine, UseKind, Word};
use tree_sitter::Node;

use super::lex::Lexer;
use super::syntax::{Outline, RawWord, Token};
use super::{MAX_DEPTH, MAX_EXPANDED};

/// A loop over at most this many words is read once for each.
const MAX_UNROLLED: usize = 8;

pub(super) struct Walker<'a> {
    pub line: ShellLine,
    pub wrappers: &'a [String],
    pub shell: Shell,
    depth: usize,
    expanded: usize,
}

/// What a subshell inherits and cannot hand back.
#[derive(Clone, Default)]
pub(super) struct Shell {
    pub folder: Rc<str>,
    pub previous_folder: Option<Rc<str>>,
    /// The variables whose values the line gives.
    pub variables: Rc<HashMap<String, Word>>,
    pub exported: Rc<Vec<(String, Word)>>,
    pub errexit: bool,
    pub pipefail: bool,
    /// An `exit 0` may have run, so that success says nothing about what follows it.
    pub may_have_left: bool,
}

/// Where a statement stands.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub after: Vec<usize>,
    pub fed_by: Vec<usize>,
    pub stdin: Option<Rc<Word>>,
    pub wrapper: Option<usize>,
    pub background: bool,
    /// Its status is tested, which turns `set -e` off.
    pub tested: bool,
    /// It may run any number of times, or not at all.
    pub branched: bool,
    pub in_loop: bool,
}

/// What is known once a statement has run.
#[derive(Default)]
pub(super) struct Outcome {
    /// The commands that succeeded if it did.
    pub ensures: Vec<usize>,
    /// The commands that succeeded if the shell goes on at all.
    pub survived: Vec<usize>,
    /// It never succeeds.
    pub fails: bool,
    /// It ends the shell.
    pub exits: bool,
    /// Its status is that of the statement before it: `exit $?`.
    pub keeps_status: bool,
    /// What it prints, if the line spells that out.
    pub output: Option<Rc<Word>>,
}

impl<'a> Walker<'a> {
    pub fn read(text: &str, wrappers: &'a [String]) -> ShellLine {
        let line = build!(ShellLine { text: text.to_owned() });
        let mut walker = Self { line, wrappers, shell: Shell::default(), depth: 0, expanded: 0 };
        let outcome = walker.text(text, &Context::default());
        let mut line = walker.line;
        for index in outcome.ensures.into_iter().filter(|_| line.unread.is_none()) {
            line.commands[index].decides_status = true;
        }
        line.effects.reads_only = line.unread.is_none()
            && !line.effects.unnamed_writes
            && line.effects.activities.iter().all(|activity| *activity == Activity::Reads)
            && line.effects.files.iter().all(|file| file.kind == UseKind::Read);
        line
    }

    pub fn give_up(&mut self, why: impl Into<String>) {
        self.line.unread.get_or_insert_with(|| why.into());
    }

    /// Accounts for text that is about to be copied. False once there has been too much.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.expanded += bytes;
        if self.expanded > MAX_EXPANDED {
            self.give_up(format!("it expands to more than {} MiB", MAX_EXPANDED >> 20));
        }
        self.expanded <= MAX_EXPANDED
    }

    pub fn nested(&mut self, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.depth >= MAX_DEPTH {
            self.give_up(format!("it nests deeper than {MAX_DEPTH} levels"));
            return Outcome::default();
        }
        self.depth += 1;
        let outcome = walk(self);
        self.depth -= 1;
        outcome
    }

    pub fn subshell(&mut self, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.shell.clone();
        let Outcome { ensures, fails, output, .. } = walk(self);
        self.shell = outer;
        Outcome { ensures, fails, output, ..Outcome::default() }
    }

    pub fn text(&mut self, text: &str, context: &Context) -> Outcome {
        let (tokens, problem) = Lexer::tokens(text, self.depth);
        problem.into_iter().for_each(|problem| self.give_up(problem));
        self.script(&tokens, context)
    }

    pub fn script(&mut self, tokens: &[Token], context: &Context) -> Outcome {
        if let [Token::Simple(only)] | [Token::Simple(only), Token::Mark(";")] = tokens {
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
                    walker.simple(simple, &Context { branched: true, ..context.clone() });
                }
            }
            Outcome::default()
        })
    }

    fn sequence(&mut self, outline: &Outline, nodes: &[Node], context: &Context) -> Outcome {
        let (mut context, mut last, mut survived, mut count) = (context.clone(), Outcome::default(), Vec::new(), 0);
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_named()) {
            let may_be_skipped = self.shell.may_have_left || last.exits;
            let mut outcome = if nodes.get(index + 1).is_some_and(|next| next.kind() == "&") {
                self.subshell(|walker| {
                    walker.statement(outline, *node, &Context { background: true, ..context.clone() })
                });
                Outcome::default()
            } else {
                self.statement(outline, *node, &context)
            };
            if outcome.keeps_status {
                outcome.ensures.append(&mut last.ensures);
            } else if self.shell.errexit && !context.tested && node.kind() != "list" {
                outcome.survived.clone_from(&outcome.ensures);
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
        Outcome { survived, output: last.output.filter(|_| count == 1), ..last }
    }

    fn statement(&mut self, outline: &Outline, node: Node, context: &Context) -> Outcome {
        if node.kind() == "list" {
            return self.chain(outline, node, context);
        }
        if !outline.is_negated(node) {
            return self.stage(outline, node, context);
        }
        self.stage(outline, node, &Context { tested: true, ..context.clone() });
        Outcome::default()
    }

    /// `a && b || c`. The tree leans left, as deep as the chain is long.
    fn chain(&mut self, outline: &Outline, mut node: Node, context: &Context) -> Outcome {
        let mut links = Vec::new();
        while let ("list", [left, operator, right]) = (node.kind(), &children(node)[..]) {
            links.push((operator.kind() == "&&", *right));
            node = *left;
        }
        let mut sum = self.statement(outline, node, &Context { tested: true, ..context.clone() });
        while let Some((is_and, node)) = links.pop() {
            let mut context = context.clone();
            context.tested |= !links.is_empty();
            if is_and {
                context.after.extend(&sum.ensures);
                let next = self.statement(outline, node, &context);
                sum.ensures.extend(next.ensures);
                sum.fails |= next.fails;
                continue;
            }
            let next = self.statement(outline, node, &Context { branched: true, ..context });
            if !next.fails && !next.keeps_status {
                sum.ensures.clear();
            } else if next.exits {
                sum.survived.clone_from(&sum.ensures);
            }
            sum.fails &= next.fails;
        }
        Outcome { output: None, ..sum }
    }

    fn stage(&mut self, outline: &Outline, node: Node, context: &Context) -> Outcome {
        self.nested(|walker| match (node.kind(), outline.first(node)) {
            ("pipeline", _) => walker.pipeline(outline, node, context),
            ("command", Some(Token::Simple(simple))) => walker.simple(simple, context),
            ("function_definition", Some(Token::Function(name))) => {
                if let Some(body) = node.child_by_field_name("body").filter(|_| walker.may_call(name)) {
                    walker
                        .subshell(|walker| walker.stage(outline, body, &Context { branched: true, ..context.clone() }));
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
        let is_called = !self.spend(self.line.text.len()) || self.line.text.matches(name).nth(1).is_some();
        self.line.effects.unnamed_writes |= !is_called;
        is_called
    }

    fn pipeline(&mut self, outline: &Outline, node: Node, context: &Context) -> Outcome {
        let (mut context, mut sum) = (context.clone(), Outcome::default());
        let mut stages = vec![node];
        while let Some(stage) = stages.pop() {
            if stage.kind() == "pipeline" {
                stages.extend(children(stage).into_iter().filter(Node::is_named).rev());
                continue;
            }
            let start = self.line.commands.len();
            let mut outcome = self.subshell(|walker| walker.stage(outline, stage, &context));
            context.fed_by.extend(start..self.line.commands.len());
            context.stdin.clone_from(&outcome.output);
            if self.shell.pipefail {
                outcome.ensures.append(&mut sum.ensures);
            }
            sum = outcome;
        }
        sum
    }

    fn compound(&mut self, outline: &Outline, node: Node, context: &Context) -> Outcome {
        let (parts, branch) = (children(node), Context { branched: true, ..context.clone() });
        match (node.kind(), outline.first(node)) {
            ("subshell", _) => return self.subshell(|walker| walker.sequence(outline, &parts, context)),
            ("compound_statement" | "do_group", _) => return self.sequence(outline, &parts, context),
            ("if_statement" | "elif_clause", _) => self.conditional(outline, &parts, &branch),
            ("for_statement", Some(Token::For(name, words))) => self.each(outline, node, (name, words), &branch),
            ("case_statement", Some(Token::Case(word))) => {
                self.words(std::slice::from_ref(word), context);
                let items: Vec<Node> = parts.into_iter().filter(|part| part.kind() == "case_item").collect();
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
        let until = |ends: fn(&str) -> bool| parts.iter().position(|part| ends(part.kind())).unwrap_or(parts.len());
        let (then, otherwise) = (until(|kind| kind == "then"), until(|kind| kind.ends_with("_clause")));
        let condition = self.sequence(outline, &parts[..then], &Context { tested: true, ..context.clone() });
        let after = [&context.after[..], &condition.ensures].concat();
        self.sequence(outline, &parts[then..otherwise], &Context { after, ..context.clone() });
        self.sequence(outline, &parts[otherwise..], context);
    }

    fn each(&mut self, outline: &Outline, node: Node, (name, words): (&str, &[RawWord]), context: &Context) {
        let Some(body) = node.child_by_field_name("body") else { return };
        let words = self.words(words, context);
        let unrolls = !context.in_loop && (1..=MAX_UNROLLED).contains(&words.len());
        let values = if unrolls { words.into_iter().map(Some).collect() } else { vec![None] };
        for value in values {
            self.assign(name, value);
            self.stage(outline, body, &Context { in_loop: true, ..context.clone() });
        }
    }
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}
