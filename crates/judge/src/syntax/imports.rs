//! What a file imports, and the names that this gives it.

use std::collections::HashMap;
use std::ops::Range;

use abide_core::Language;
use tree_sitter::Node;

use super::{is_word_char, parts_of, text_of};

/// A longer path is cut here, which keeps nested `use` lists linear.
const MAX_PATH_BYTES: usize = 512;

/// One imported module or item.
pub(crate) struct Import {
    /// In the language's own spelling.
    pub path: String,
    pub range: Range<usize>,
    /// The module of Python's `from module import name`, and its place.
    pub from: Option<(String, Range<usize>)>,
    /// A full path in code, with no import statement.
    pub is_inline: bool,
}

/// The imports of a file.
#[derive(Default)]
pub(crate) struct Imports {
    pub list: Vec<Import>,
    /// What each local name stands for.
    pub bindings: HashMap<String, String>,
    /// Modules all of whose names are in scope.
    pub opened: Vec<String>,
    /// The end of the last import statement or qualified path.
    read_until: usize,
}

impl Imports {
    pub(super) fn read(&mut self, node: Node, kind: &str, source: &str, language: Language) {
        use Language::{C, CSharp, Cpp, Go, Java, JavaScript, Python, Ruby, Rust, Shell, TypeScript};
        let field = |name| node.child_by_field_name(name);
        match (language, kind) {
            (JavaScript | TypeScript, "import_statement" | "export_statement" | "import_require_clause") => {
                self.add_quoted(field("source"), source);
                self.bind_script(node, source);
            }
            (JavaScript | TypeScript | Python | Ruby | Shell, "call_expression" | "call" | "command") => {
                self.read_call(node, source, language);
            }
            (JavaScript | TypeScript, "lexical_declaration" | "variable_declaration") => {
                parts_of(node).into_iter().for_each(|declarator| self.bind_required(declarator, source));
            }
            (Python, "import_statement" | "import_from_statement") => self.read_python(node, source),
            (Rust, "use_declaration") => self.read_use(node, source),
            (Rust, "extern_crate_declaration") => self.add_quoted(field("name"), source),
            (Rust, "mod_item") => {
                let name = field("name").map_or("", |name| text_of(name, source));
                self.bindings.insert(name.into(), format!("self::{name}"));
            }
            (Go, "import_spec") => self.add_quoted(field("path"), source),
            (Go, "import_declaration") => self.bind_go(node, source),
            (C | Cpp, "preproc_include") => self.add_quoted(field("path"), source),
            (Java, "import_declaration") | (CSharp, "using_directive") | (Cpp, "using_declaration") => {
                self.read_using(node, source, language);
            }
            _ => {}
        }
    }

    /// Reads a path such as `anyhow::Result` or `java.util.Date` that starts at `token`.
    pub(super) fn read_qualified(&mut self, token: Range<usize>, source: &str, language: Language) {
        let separator = match language {
            Language::Rust => "::",
            Language::Java | Language::CSharp => ".",
            _ => return,
        };
        let (before, rest) = (source[..token.start].trim_end(), &source[token.start..]);
        if token.start < self.read_until
            || !rest.starts_with(is_word_char)
            || !source[token.end..].starts_with(separator)
        {
            return;
        }
        let length = rest.find(|c| !is_word_char(c) && !separator.contains(c)).unwrap_or(rest.len());
        self.read_until = token.start + length;
        let is_member = source[..token.start].ends_with('.') || before.ends_with(">::");
        if !is_member && !before.ends_with("package") && !before.ends_with("namespace") {
            let path = rest[..length].trim_end_matches([':', '.']);
            let range = token.start..token.start + path.len();
            self.list.push(Import { path: path.into(), range, from: None, is_inline: true });
        }
    }

    fn add(&mut self, path: String, node: Node) {
        self.list.push(Import { path, range: node.byte_range(), from: None, is_inline: false });
    }

    fn add_quoted(&mut self, node: Option<Node>, source: &str) {
        if let Some(node) = node {
            self.add(unquoted(node, source).into(), node);
        }
    }

    /// Imports that are calls: `require("x")`, `import("x")`, `source x`.
    fn read_call(&mut self, node: Node, source: &str, language: Language) {
        let field = |name| node.child_by_field_name(name);
        let Some(callee) = field("function").or_else(|| field("method")).or_else(|| field("name")) else { return };
        let callee = text_of(callee, source);
        let imports = match language {
            Language::Python => matches!(callee, "__import__" | "import_module" | "importlib.import_module"),
            Language::Ruby => matches!(callee, "require" | "require_relative" | "load") && field("receiver").is_none(),
            Language::Shell => matches!(callee, "source" | "."),
            _ => matches!(callee, "require" | "import"),
        };
        if !imports {
            return;
        }
        let argument = field("argument").or_else(|| parts_of(field("arguments")?).first().copied());
        if let Some(argument) = argument.filter(|it| language == Language::Shell || it.kind().ends_with("string")) {
            let here = if callee == "require_relative" { "./" } else { "" };
            self.add(format!("{here}{}", unquoted(argument, source)), argument);
        }
    }

    fn bind_script(&mut self, statement: Node, source: &str) {
        let Some(module) = statement.child_by_field_name("source") else { return };
        let module = unquoted(module, source).trim_start_matches("node:");
        let mut open = parts_of(statement);
        while let Some(node) = open.pop() {
            match node.kind() {
                "import_clause" | "named_imports" | "namespace_import" => open.extend(parts_of(node)),
                "identifier" => drop(self.bindings.insert(text_of(node, source).into(), module.into())),
                "import_specifier" => {
                    let (name, local) = aliased(node, "name", source);
                    self.bindings.insert(local.unwrap_or(name).into(), format!("{module}.{name}"));
                }
                _ => {}
            }
        }
    }

    /// `const a = require("x")` and `const { a } = require("x")`.
    fn bind_required(&mut self, declarator: Node, source: &str) {
        let module = declarator.child_by_field_name("value").and_then(|value| {
            let argument = text_of(value, source).strip_prefix("require(")?.strip_suffix(')')?;
            Some(cut(argument.trim_matches(['"', '\'']).trim_start_matches("node:")))
        });
        let (Some(module), Some(name)) = (module, declarator.child_by_field_name("name")) else { return };
        if name.kind() == "identifier" {
            self.bind(text_of(name, source), module);
        }
        for member in parts_of(name).into_iter().map(|member| text_of(member, source)) {
            self.bind(member, &format!("{module}.{member}"));
        }
    }

    fn bind_go(&mut self, declaration: Node, source: &str) {
        let specs = parts_of(declaration).into_iter().flat_map(|part| parts_of(part).into_iter().chain([part]));
        for spec in specs {
            let Some(path) = spec.child_by_field_name("path") else { continue };
            let package = unquoted(path, source).rsplit('/').next().unwrap_or_default();
            match spec.child_by_field_name("name").map(|name| text_of(name, source)) {
                Some(".") => self.opened.push(package.into()),
                Some(local) => drop(self.bindings.insert(local.into(), package.into())),
                None => {}
            }
        }
    }

    fn read_python(&mut self, statement: Node, source: &str) {
        let module = statement.child_by_field_name("module_name");
        let from = module.map(|module| (text_of(module, source), module.byte_range()));
        for node in parts_of(statement).into_iter().filter(|node| Some(*node) != module) {
            let (name, local) = aliased(node, "name", source);
            let path = match &from {
                Some((module, _)) if module.ends_with('.') => format!("{}{name}", cut(module)),
                Some((module, _)) => format!("{}.{name}", cut(module)),
                None => name.to_owned(),
            };
            if from.is_some() || local.is_some() {
                self.bind(local.unwrap_or(name), &path);
            }
            let from = from.clone().map(|(module, range)| (cut(module).to_owned(), range));
            self.list.push(Import { path, range: node.byte_range(), from, is_inline: false });
        }
    }

    fn read_use(&mut self, declaration: Node, source: &str) {
        self.read_until = declaration.end_byte();
        let join = |prefix: &str, path: &str| match path.trim_start_matches("::") {
            path if prefix.is_empty() => path.to_owned(),
            "self" | "" => prefix.to_owned(),
            path => format!("{}::{path}", cut(prefix)),
        };
        let mut open = Vec::from_iter(declaration.child_by_field_name("argument").map(|node| (String::new(), node)));
        while let Some((prefix, node)) = open.pop() {
            match node.kind() {
                "use_list" => open.extend(parts_of(node).into_iter().map(|part| (prefix.clone(), part))),
                "scoped_use_list" => {
                    let path = node.child_by_field_name("path").map_or("", |path| text_of(path, source));
                    open.extend(node.child_by_field_name("list").map(|list| (join(&prefix, path), list)));
                }
                _ => {
                    let (path, local) = aliased(node, "path", source);
                    let path = join(&prefix, path);
                    self.bind(local.or(path.rsplit("::").next()).unwrap_or_default(), &path);
                    self.add(path, node);
                }
            }
        }
    }

    /// Java's `import`, and `using` in C# and C++.
    fn read_using(&mut self, node: Node, source: &str, language: Language) {
        self.read_until = node.end_byte();
        let mut parts = parts_of(node);
        let is_wildcard = parts.pop_if(|last| last.kind() == "asterisk").is_some();
        let Some(target) = parts.pop() else { return };
        let path = text_of(target, source);
        let opens = match language {
            Language::CSharp => parts.is_empty(),
            _ => is_wildcard || text_of(node, source).contains("namespace "),
        };
        let local = parts.first().map(|alias| text_of(*alias, source)).or(path.rsplit(['.', ':']).next());
        self.bind(if opens { "*" } else { local.unwrap_or_default() }, path);
        if language != Language::Cpp {
            self.add(path.into(), target);
        }
    }

    fn bind(&mut self, local: &str, path: &str) {
        if local == "*" {
            self.opened.push(path.trim_end_matches(['*', '.', ':']).into());
        } else {
            self.bindings.insert(local.into(), path.into());
        }
    }
}

/// The name in `name as alias`, and the alias.
fn aliased<'a>(node: Node, name_field: &str, source: &'a str) -> (&'a str, Option<&'a str>) {
    match (node.child_by_field_name(name_field), node.child_by_field_name("alias")) {
        (Some(name), Some(alias)) => (text_of(name, source), Some(text_of(alias, source))),
        _ => (text_of(node, source).trim_start_matches("type "), None),
    }
}

fn unquoted<'a>(node: Node, source: &'a str) -> &'a str {
    text_of(node, source).trim_matches(['"', '\'', '`', '<', '>'])
}

fn cut(path: &str) -> &str {
    &path[..path.floor_char_boundary(MAX_PATH_BYTES)]
}
