//! The dependencies that each ecosystem's manifest declares, by name.

use abide_core::Language;
use abide_core::text::parse_jsonc;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use super::is_name_char;

type Names = Result<Vec<String>, String>;

/// One kind of manifest.
pub(super) struct Manifest {
    pub languages: &'static [Language],
    pub read: fn(&str) -> Names,
}

impl Manifest {
    /// The kind of the manifest at `path`, if it is one.
    pub fn of(path: &str) -> Option<&'static Self> {
        use Language::{C, CSharp, Cpp, Go, Java, JavaScript, Python, Ruby, Rust, TypeScript};
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let lists_requirements = name.contains("requirements") || folder.ends_with("requirements");
        Some(match (name, name.rsplit('.').next()?) {
            ("package.json", _) => &Self { languages: &[JavaScript, TypeScript], read: npm },
            ("Cargo.toml", _) => &Self { languages: &[Rust], read: cargo },
            ("pyproject.toml" | "Pipfile", _) => &Self { languages: &[Python], read: python_project },
            (_, "txt" | "in") if lists_requirements && !folder.starts_with("doc") => {
                &Self { languages: &[Python], read: requirements }
            }
            ("go.mod", _) => &Self { languages: &[Go], read: go },
            ("pom.xml", _) => &Self { languages: &[Java], read: maven },
            ("build.gradle" | "build.gradle.kts", _) => &Self { languages: &[Java], read: gradle },
            ("libs.versions.toml", _) => &Self { languages: &[Java], read: gradle_catalog },
            ("Directory.Packages.props" | "Directory.Build.props", _) | (_, "csproj") => {
                &Self { languages: &[CSharp], read: nuget }
            }
            ("Gemfile", _) | (_, "gemspec") => &Self { languages: &[Ruby], read: gems },
            ("vcpkg.json", _) => &Self { languages: &[C, Cpp], read: vcpkg },
            ("conanfile.txt", _) => &Self { languages: &[C, Cpp], read: conan },
            _ => return None,
        })
    }

    /// A name without the differences that the ecosystem ignores.
    pub fn key(&self, name: &str) -> String {
        match self.languages[0] {
            Language::Python => name.to_lowercase().replace(['_', '.'], "-"),
            Language::Rust => name.replace('_', "-"),
            Language::CSharp => name.to_lowercase(),
            // The next major version is the same dependency.
            Language::Go => match name.rsplit_once("/v").or(name.rsplit_once(".v")) {
                Some((module, major)) if major.parse::<u32>().is_ok() => module.to_owned(),
                _ => name.to_owned(),
            },
            _ => name.to_owned(),
        }
    }

    /// Whether the dependency `name` is, or lies below, `module`.
    pub fn provides(&self, name: &str, module: &str) -> bool {
        let (name, module) = (self.key(name), self.key(module.trim_end_matches("/...")));
        let separators: &[char] = match self.languages[0] {
            Language::Java | Language::CSharp => &['.', ':'],
            _ => &['/'],
        };
        match module.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => {
                name.strip_prefix(&module).is_some_and(|rest| rest.is_empty() || rest.starts_with(separators))
                    || name.split_once(':').is_some_and(|(_, artifact)| artifact == module)
            }
        }
    }
}

fn npm(text: &str) -> Names {
    let package = parse_jsonc(text)?;
    let sections = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    Ok(sections.iter().filter_map(|it| package.get(it)?.as_object()).flat_map(|it| it.keys().cloned()).collect())
}

fn vcpkg(text: &str) -> Names {
    let package = parse_jsonc(text)?;
    let entries = package.get("dependencies").and_then(Value::as_array).into_iter().flatten();
    Ok(entries.filter_map(|entry| entry.get("name").unwrap_or(entry).as_str()).map(String::from).collect())
}

fn toml(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())
}

/// The items at a dotted `path`, in which `*` is any key.
fn select<'a>(document: &'a DocumentMut, path: &str) -> Vec<&'a Item> {
    path.split('.').fold(vec![document.as_item()], |items, step| {
        let children = items.into_iter().flat_map(entries);
        children.filter(|(key, _)| step == "*" || step == *key).map(|(_, item)| item).collect()
    })
}

fn entries(item: &Item) -> impl Iterator<Item = (&str, &Item)> {
    item.as_table_like().into_iter().flat_map(|table| table.iter())
}

fn cargo(text: &str) -> Names {
    let document = toml(text)?;
    let sections = ["dependencies", "dev-dependencies", "build-dependencies"];
    let paths = ["", "workspace.", "target.*."].into_iter().flat_map(|at| sections.map(|it| format!("{at}{it}")));
    let declared = paths.flat_map(|path| select(&document, &path)).flat_map(entries);
    Ok(declared.map(|(key, item)| item.get("package").and_then(Item::as_str).unwrap_or(key).to_owned()).collect())
}

fn python_project(text: &str) -> Names {
    let document = toml(text)?;
    let lists = [
        "project.dependencies",
        "project.optional-dependencies.*",
        "dependency-groups.*",
        "tool.uv.dev-dependencies",
        "tool.pdm.dev-dependencies.*",
    ];
    let tables = [
        "tool.poetry.dependencies",
        "tool.poetry.dev-dependencies",
        "tool.poetry.group.*.dependencies",
        "packages",
        "dev-packages",
    ];
    let listed = lists.iter().flat_map(|path| select(&document, path)).filter_map(Item::as_array).flatten();
    let keyed = tables.iter().flat_map(|path| select(&document, path)).flat_map(entries).map(|(key, _)| key);
    let specifiers = listed.filter_map(|value| value.as_str()).chain(keyed.filter(|key| *key != "python"));
    Ok(specifiers.filter_map(required_name).collect())
}

fn requirements(text: &str) -> Names {
    Ok(text.lines().filter_map(required_name).collect())
}

/// The name in a specifier such as `requests[socks]>=2`. Options, paths, addresses and prose have none.
fn required_name(specifier: &str) -> Option<String> {
    let specifier = specifier.trim();
    let end = specifier.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).unwrap_or(specifier.len());
    let (name, rest) = specifier.split_at(end);
    let ends_well = rest.trim_start().chars().next().is_none_or(|next| "[<>=!~;@(#\\".contains(next));
    (ends_well && name.starts_with(|c: char| c.is_ascii_alphanumeric())).then(|| name.to_owned())
}

fn go(text: &str) -> Names {
    let (mut in_block, mut names) = (false, Vec::new());
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        // A module that was only needed indirectly was not the repository's choice.
        let is_direct = !comment.trim_start().starts_with("indirect");
        match code.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["require", "("] | ["require("] => in_block = true,
            [")"] => in_block = false,
            ["require", name, _] if is_direct => names.push(name.trim_matches('"').to_owned()),
            [name, _] if in_block && is_direct => names.push(name.trim_matches('"').to_owned()),
            _ => {}
        }
    }
    Ok(names)
}

fn without_xml_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    pieces.next().into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1))).collect()
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0.trim())
}

fn maven(text: &str) -> Names {
    let name = |element: &str| {
        let element = element.split("<exclusions>").next()?;
        let group = between(element, "<groupId>", "</groupId>")?;
        Some(format!("{group}:{}", between(element, "<artifactId>", "</artifactId>")?))
    };
    Ok(without_xml_comments(text).split("<dependency>").skip(1).filter_map(name).collect())
}

fn nuget(text: &str) -> Names {
    let text = without_xml_comments(text);
    let tags = text.split('<').filter(|tag| tag.starts_with("PackageReference") || tag.starts_with("PackageVersion"));
    Ok(tags.filter_map(|tag| first_quoted(tag.split_once("Include")?.1)).map(String::from).collect())
}

fn first_quoted(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}

/// `group:artifact`, from coordinates that may go on with a version.
fn coordinates(text: &str) -> Option<String> {
    let mut parts = text.split(':').map(|part| Some(part).filter(|it| !it.is_empty() && it.chars().all(is_name_char)));
    Some(format!("{}:{}", parts.next()??, parts.next()??))
}

fn gradle(text: &str) -> Names {
    let name = |line: &str| {
        let configuration = line.trim_start().split(|c: char| !c.is_alphanumeric()).next()?.to_lowercase();
        let kinds = ["implementation", "api", "only", "processor", "kapt", "ksp", "classpath", "compile"];
        kinds.iter().find(|kind| configuration.ends_with(*kind))?;
        match (line.split_once("group"), line.split_once("name")) {
            (Some((head, group)), Some((_, name))) if !head.contains(['"', '\'']) => {
                Some(format!("{}:{}", first_quoted(group)?, first_quoted(name)?))
            }
            _ => coordinates(first_quoted(line)?),
        }
    };
    Ok(text.lines().filter_map(name).collect())
}

fn gradle_catalog(text: &str) -> Names {
    let name = |library: &Item| match library.get("module").unwrap_or(library).as_str() {
        Some(module) => coordinates(module),
        None => Some(format!("{}:{}", library.get("group")?.as_str()?, library.get("name")?.as_str()?)),
    };
    Ok(select(&toml(text)?, "libraries.*").into_iter().filter_map(name).collect())
}

fn gems(text: &str) -> Names {
    let declares = |line: &&str| {
        let method = line.trim_start().split([' ', '(']).next().unwrap_or_default();
        method == "gem" || (method.contains(".add_") && method.ends_with("_dependency") && !method.starts_with('#'))
    };
    Ok(text.lines().filter(declares).filter_map(first_quoted).map(String::from).collect())
}

fn conan(text: &str) -> Names {
    let (mut is_required, mut names) = (false, Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            is_required = line.ends_with("requires]");
        } else if is_required {
            names.extend(line.split_once('/').map(|(name, _)| name.to_owned()));
        }
    }
    Ok(names)
}
