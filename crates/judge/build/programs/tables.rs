//! Checks the entries against the format, and writes them as Rust.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{self, Key, Kind, Place, Record};
use super::source::{File, Node, Result, variant_path};

/// The file that holds no programs.
const COMMON: &str = "_common.toml";

/// The file of what commands do, whichever program they are of.
const ACTIONS: &str = "_actions.toml";

/// Deeper subcommands come only of an entry that is `like` one of its parents.
const MAX_DEPTH: usize = 6;

/// A program that has one of these needs examples.
const NEED_EXAMPLES: &[&str] = &["spellings", "sub", "valued", "when"];

/// The code of the tables, from the path and text of each file. An error names the file, the line and the cause.
pub fn generate(files: &[(String, String)]) -> Result<String> {
    let files = files
        .iter()
        .map(|(path, text)| File::parse(path, text))
        .collect::<Result<Vec<_>>>()?;
    let entries = files.iter().flat_map(File::entries);
    let (actions, entries): (Vec<_>, Vec<_>) =
        entries.partition(|entry| entry.file.path.ends_with(ACTIONS));
    let (common, programs): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .partition(|entry| entry.file.path.ends_with(COMMON));
    let mut writer = Writer {
        programs: &programs,
        ..Writer::default()
    };
    common
        .into_iter()
        .try_for_each(|section| writer.common(section))?;
    programs
        .iter()
        .try_for_each(|program| has_examples(*program))?;

    let named_actions = writer.actions(&actions)?;

    let index = names(&programs)?
        .into_iter()
        .map(|(name, at)| format!("({name:?}, {at})"))
        .collect::<Vec<_>>();
    let entries = programs
        .iter()
        .map(|it| writer.entry(&format::PROGRAM, *it))
        .collect::<Result<Vec<_>>>()?;
    let mut code = vec![
        writer.builtins("powershell_names")?,
        writer.builtins("cmd_names")?,
        format!(
            "pub(super) static PROGRAMS: &[Program] = {};",
            slice(&entries)
        ),
        format!(
            "pub(super) static NAMES: &[(&str, usize)] = {};",
            slice(&index)
        ),
        format!(
            "pub(super) static ACTIONS: &[(&str, &str)] = &{:?};",
            writer.kinds
        ),
        format!("pub(super) static NAMED_ACTIONS: &[Action] = {named_actions};"),
        format!(
            "pub(super) static TASKS: &[Task] = {};",
            slice(&Vec::from_iter(writer.tasks))
        ),
    ];
    let records = [
        &format::PROGRAM,
        &format::CMDLET,
        &format::TESTS,
        &format::SCRIPTS,
        &format::PROSE,
        &format::TASK,
        &format::ACTION,
        &format::WORDING,
        &format::PAIR,
    ];
    code.extend(records.map(empty_struct));
    let keys = records
        .into_iter()
        .chain([
            &format::REPORTS,
            &format::BANS,
            &format::SCRIPT_NAMES,
            &format::ANY_CMDLET,
        ])
        .flat_map(Record::keys);
    for (key, ..) in keys.filter(|(.., place)| place.is_pooled()) {
        let pool = writer.pools.remove(key).unwrap_or_default();
        code.push(format!(
            "pub(crate) static {}: &[&str] = &{pool:?};",
            key.to_uppercase()
        ));
    }
    Ok(code.join("\n"))
}

#[derive(Default)]
struct Writer<'a> {
    programs: &'a [Node<'a>],
    purposes: BTreeMap<&'a str, String>,
    pools: BTreeMap<&'static str, Vec<&'a str>>,
    tasks: BTreeSet<String>,
    kinds: Vec<(&'a str, &'a str)>,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn common(&mut self, section: Node<'a>) -> Result<()> {
        let nodes = section.children()?;
        match section.name() {
            "any" => self.fields(&format::ANY, section, &nodes).map(drop),
            "tasks" => nodes
                .into_iter()
                .try_for_each(|task| self.task(task, &task.children()?)),
            "purposes" => nodes.into_iter().try_for_each(|purpose| {
                self.purposes
                    .insert(purpose.name(), purpose.words()?.join(" "));
                Ok(())
            }),
            _ => Err(section.error("is none of: any purposes tasks")),
        }
    }

    fn task(&mut self, task: Node<'a>, nodes: &[Node<'a>]) -> Result<()> {
        let mut fields = self.fields(&format::TASK, task, nodes)?;
        fields.push(format!("word: {:?}", task.name()));
        self.tasks.insert(literal(&format::TASK, &fields));
        Ok(())
    }

    /// A program or a subcommand.
    fn entry(&mut self, record: &Record, entry: Node<'a>) -> Result<String> {
        let mut nodes = entry.children()?;
        if let Some(like) = entry.child("like") {
            let is_copied =
                |node: &Node| is_usage(node.name()) && entry.child(node.name()).is_none();
            nodes.extend(
                self.original(like)?
                    .children()?
                    .into_iter()
                    .filter(is_copied),
            );
        }
        let mut fields = self.fields(record, entry, &nodes)?;
        check_entry(entry, &nodes)?;
        fields.push(format!("name: {:?}", entry.name()));
        fields.push(format!("is_described: {}", named(&nodes, "does").is_some()));

        nodes.retain(|node| format::TASK.keys().any(|(key, ..)| *key == node.name()));
        if !nodes.is_empty() {
            self.task(entry, &nodes)?;
        }
        Ok(literal(record, &fields))
    }

    /// The sorted index of a shell's own commands, by their names under `key` in lower case. A cmdlet also has its own.
    fn builtins(&self, key: &str) -> Result<String> {
        let mut index = BTreeMap::new();
        for (at, entry) in self.programs.iter().enumerate() {
            let original = entry
                .child("like")
                .map(|it| self.original(it))
                .transpose()?;
            let is_cmdlet = original
                .iter()
                .chain([entry])
                .any(|it| it.child("cmdlet").is_some());
            let own = (is_cmdlet && key == "powershell_names").then(|| entry.name());
            let others = entry.child(key).map(Node::words).transpose()?;
            for name in others.into_iter().flatten().chain(own) {
                if let Some(first) = index.insert(name.to_ascii_lowercase(), at) {
                    let place = self.programs[first].place();
                    return Err(entry.error(format!("takes the name `{name}` of {place}")));
                }
            }
        }
        let (name, index) = (key.to_uppercase(), Vec::from_iter(index));
        Ok(format!(
            "pub(super) static {name}: &[(&str, usize)] = &{index:?};"
        ))
    }

    /// The entry that a `like` names.
    fn original(&self, like: Node<'a>) -> Result<Node<'a>> {
        let mut path = like.words()?.into_iter();
        let program = path.next().and_then(|name| named(self.programs, name));
        match program.and_then(|program| {
            path.try_fold(program, |entry, name| entry.child("sub")?.child(name))
        }) {
            None => Err(like.error(format!("names `{}`, which has no entry", like.text()?))),
            Some(original) if original.child("like").is_some() => {
                Err(like.error("names an entry that has a `like`"))
            }
            Some(original) => Ok(original),
        }
    }

    /// The `field: value` of each key that has a field.
    fn fields(
        &mut self,
        record: &Record,
        table: Node<'a>,
        nodes: &[Node<'a>],
    ) -> Result<Vec<String>> {
        let mut fields = Vec::new();
        for node in nodes {
            let Some((key, kind, place)) = record.keys().find(|(key, ..)| *key == node.name())
            else {
                let keys: Vec<&str> = record.keys().map(|(key, ..)| *key).collect();
                return Err(node.error(format!("is none of the keys: {}", keys.join(" "))));
            };
            let value = self.value(kind, *node)?;
            match place {
                Place::Field | Place::Required | Place::Both => {
                    fields.push(format!("{key}: {value}"))
                }
                Place::Optional => fields.push(format!("{key}: Some({value})")),
                Place::Pool | Place::Elsewhere => {}
            }
            if place.is_pooled() {
                self.pools
                    .entry(key)
                    .or_default()
                    .extend(node.texts().or_else(|_| node.words())?);
            }
        }
        match record
            .keys()
            .find(|(key, _, place)| *place == Place::Required && named(nodes, key).is_none())
        {
            Some((key, ..)) => Err(table.error(format!("lacks `{key}`"))),
            None => Ok(fields),
        }
    }

    fn value(&mut self, kind: &Kind, node: Node<'a>) -> Result<String> {
        let joined = |words: Vec<&str>| format!("{:?}", words.join(" "));
        Ok(match kind {
            Kind::Switch => node.switch()?.to_string(),
            Kind::Count => node.count()?.to_string(),
            Kind::Text => format!("{:?}", node.text()?),
            Kind::Words => joined(node.words()?),
            Kind::Flags => joined(node.flags()?),
            Kind::Pairs => joined(node.pairs()?),
            Kind::Texts => format!("&{:?}", node.texts()?),
            Kind::Patterns => format!("&{:?}", node.patterns()?),
            Kind::Choice(of) => node.variant(of, node.text()?)?,
            Kind::Choices(of) => slice_of(node.words()?, |word| node.variant(of, word))?,
            Kind::Purpose => {
                let words = self.purposes.get(node.text()?);
                format!(
                    "{:?}",
                    words
                        .ok_or_else(|| node.error(format!("is none of the purposes in {COMMON}")))?
                )
            }
            Kind::Table(record) => self.table(record, node, &node.children()?)?,
            Kind::Tables(record) => {
                slice_of(node.tables()?, |nodes| self.table(record, node, &nodes))?
            }
            Kind::Lines => format!("{:?}", node.lines()?.join("\n")),
            Kind::Phrases => format!("{:?}", joined_phrases(node.text()?)),
            Kind::Subcommands => self.subcommands(node)?,
            Kind::Examples => slice_of(node.children()?, |line| self.example(line))?,
        })
    }

    fn table(&mut self, record: &Record, table: Node<'a>, nodes: &[Node<'a>]) -> Result<String> {
        Ok(format!(
            "&{}",
            literal(record, &self.fields(record, table, nodes)?)
        ))
    }

    fn subcommands(&mut self, table: Node<'a>) -> Result<String> {
        if self.depth == MAX_DEPTH {
            return Err(table.error(format!(
                "nests deeper than {MAX_DEPTH} levels; is a `like` circular?"
            )));
        }
        let entries = table.children()?;
        names(&entries)?;
        if let Some(entry) = entries
            .iter()
            .find(|entry| entry.child("does").or(entry.child("like")).is_none())
        {
            return Err(entry.error("lacks `does`"));
        }
        self.depth += 1;
        let code = slice_of(entries, |entry| self.entry(&format::SUBCOMMAND, entry));
        self.depth -= 1;
        code
    }

    /// Takes in the sections of the file of actions, and gives the code of the named ones.
    fn actions(&mut self, sections: &[Node<'a>]) -> Result<String> {
        let mut named = Vec::new();
        for section in sections {
            let nodes = section.children()?;
            match section.name() {
                "kinds" => {
                    for kind in nodes {
                        let commands = kind.texts()?.into_iter();
                        self.kinds.extend(commands.map(|it| (kind.name(), it)));
                    }
                }
                "scripts" => drop(self.fields(&format::SCRIPT_NAMES, *section, &nodes)?),
                _ => named.push(self.named_action(*section, nodes)?),
            }
        }
        Ok(slice(&named))
    }

    fn named_action(&mut self, action: Node<'a>, mut nodes: Vec<Node<'a>>) -> Result<String> {
        let name = action.variant(&format::NAMED_ACTION, action.name())?;
        if action.child("fire").and(action.child("pass")).is_none() {
            return Err(action.error("needs the examples `fire` and `pass`"));
        }
        let own = action.child("commands").map(Node::lines).transpose()?;
        let mut commands = own.unwrap_or_default();
        if let Some(includes) = action.child("includes") {
            for id in includes.words()? {
                let count = commands.len();
                let of_kind = self.kinds.iter().filter(|(kind, _)| *kind == id);
                commands.extend(of_kind.map(|(_, command)| (*command).to_owned()));
                if commands.len() == count {
                    return Err(includes.error(format!("has `{id}`, which is none of the kinds")));
                }
            }
        }
        nodes.retain(|node| node.name() != "commands");
        let mut fields = self.fields(&format::ACTION, action, &nodes)?;
        fields.push(format!("name: {name}, commands: {:?}", commands.join("\n")));
        Ok(literal(&format::ACTION, &fields))
    }

    fn example(&mut self, line: Node<'a>) -> Result<String> {
        let nodes = line.children()?;
        let describes_run = ["pattern", "output", "status"]
            .iter()
            .any(|key| line.child(key).is_some());
        if nodes.is_empty() || (describes_run && line.child("ends").is_none()) {
            return Err(
                line.error("expects nothing: give it `ends`, `does`, `is` or another result")
            );
        }
        self.table(&format::EXAMPLE, line, &nodes)
    }
}

fn named<'a>(nodes: &[Node<'a>], name: &str) -> Option<Node<'a>> {
    nodes.iter().copied().find(|node| node.name() == name)
}

fn joined_phrases(list: &str) -> String {
    let phrases = list
        .split(',')
        .map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    phrases.collect::<Vec<_>>().join(",")
}

fn is_usage(name: &str) -> bool {
    format::USAGE.iter().any(|(key, ..)| *key == name)
}

/// Each name and alias, with the index of its entry.
fn names<'a>(entries: &[Node<'a>]) -> Result<BTreeMap<&'a str, usize>> {
    let mut names = BTreeMap::new();
    for (at, entry) in entries.iter().enumerate() {
        let aliases = entry.child("aliases").map(Node::words).transpose()?;
        for name in aliases.into_iter().flatten().chain([entry.name()]) {
            if let Some(first) = names.insert(name, at) {
                return Err(entry.error(format!(
                    "takes the name `{name}` of {}",
                    entries[first].place()
                )));
            }
        }
    }
    Ok(names)
}

fn has_examples(program: Node) -> Result<()> {
    let has_some = program
        .child("examples")
        .is_some_and(|lines| lines.children().is_ok_and(|it| !it.is_empty()));
    match NEED_EXAMPLES
        .iter()
        .find(|key| program.child(key).is_some())
    {
        Some(key) if !has_some => {
            Err(program.error(format!("has `{key}`, so it needs `examples`")))
        }
        _ => Ok(()),
    }
}

/// What one key asks of the others.
fn check_entry(entry: Node, nodes: &[Node]) -> Result<()> {
    if named(nodes, "does").is_none() && nodes.iter().any(|node| is_usage(node.name())) {
        return Err(entry.error("lacks `does`"));
    }
    for node in ["implies", "bare"]
        .into_iter()
        .filter_map(|key| named(nodes, key))
    {
        let name = node.text()?;
        named(nodes, "sub")
            .and_then(|sub| sub.child(name))
            .ok_or_else(|| node.error("names no subcommand"))?;
    }
    Ok(())
}

fn slice(items: &[String]) -> String {
    format!("&[\n{}]", items.join(",\n"))
}

fn slice_of<T>(items: Vec<T>, write: impl FnMut(T) -> Result<String>) -> Result<String> {
    Ok(slice(
        &items.into_iter().map(write).collect::<Result<Vec<_>>>()?,
    ))
}

fn literal(record: &Record, fields: &[String]) -> String {
    let has_defaults = record.keys().any(|(.., place)| *place != Place::Required);
    let rest = has_defaults.then(|| format!("..{}::EMPTY", record.name));
    format!(
        "{} {{ {} }}",
        record.name,
        fields
            .iter()
            .cloned()
            .chain(rest)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// The constant from which a literal takes the fields that it leaves out.
fn empty_struct(record: &Record) -> String {
    let field = |(key, kind, place): &Key| match place {
        Place::Field | Place::Required | Place::Both => {
            Some(format!("{key}: {}, ", empty_value(kind)))
        }
        Place::Optional => Some(format!("{key}: None, ")),
        Place::Pool | Place::Elsewhere => None,
    };
    let fields: String = record.keys().filter_map(field).collect();
    let unkeyed = match record.name {
        "Program" => r#"name: "", is_described: false"#,
        "Task" => r#"word: """#,
        "Action" => "name: NamedAction::Commit",
        _ => "",
    };
    format!(
        "impl {} {{ pub(super) const EMPTY: Self = Self {{ {fields}{unkeyed} }}; }}",
        record.name
    )
}

fn empty_value(kind: &Kind) -> String {
    match kind {
        Kind::Switch => "false".into(),
        Kind::Count => "0".into(),
        Kind::Text | Kind::Words | Kind::Flags | Kind::Pairs | Kind::Purpose => r#""""#.into(),
        Kind::Lines | Kind::Phrases => r#""""#.into(),
        Kind::Choice(of) => variant_path(of, of.variants.split(' ').next().unwrap_or_default()),
        Kind::Table(record) => format!("&{}::EMPTY", record.name),
        _ => "&[]".into(),
    }
}
