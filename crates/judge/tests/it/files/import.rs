use serde_json::json;

use super::*;

fn modules(module: &str) -> Rule {
    rule(json!({ "type": "import", "modules": [module] }))
}

#[test]
fn modules_are_seen_in_each_spelling() {
    let cases = [
        (
            "lodash",
            "a.ts",
            "import a from 'lodash';<-\nimport 'lodash/fp';<-\nimport b from 'lodash-es';\n'lodash';\n",
        ),
        (
            "lodash",
            "a.ts",
            "export * from 'lodash';<-\nimport a = require('lodash');<-\nimport b from './lodash';\n",
        ),
        (
            "lodash",
            "a.js",
            "require('lodash');<-\nawait import(`lodash`);<-\n// require('lodash')\nf('lodash');\n",
        ),
        (
            "@acme/*",
            "a.ts",
            "import '@acme/ui';<-\nimport '@acmes/ui';\n",
        ),
        ("fs", "a.ts", "import 'node:fs';<-\nimport 'fs-extra';\n"),
        (
            "django.db",
            "a.py",
            "import os, django.db.models as m<-\nfrom django import db<-\nfrom django import dbx\n",
        ),
        (
            "django",
            "a.py",
            "from django.a import (<-\n  b,\n)\nfrom .django import a\nimport_module('django')<-\n",
        ),
        (
            "anyhow",
            "a.rs",
            "use anyhow::Result;<-\nfn f() -> anyhow::Result<()> {}<-\nuse crate::anyhow::a;\n",
        ),
        (
            "lazy-static",
            "a.rs",
            "extern crate lazy_static;<-\n/// lazy_static::a\nfn f() { m!(::lazy_static::a) }<-\n",
        ),
        (
            "std::sync::Mutex",
            "a.rs",
            "use std::{\n  sync::{Arc,\n Mutex as M},<-\n};\nuse tokio::sync::Mutex;\n",
        ),
        (
            "time",
            "a.rs",
            "use std::time;\nfn f() { time::Instant::now(); }\n",
        ),
        (
            "github.com/pkg/errors",
            "a.go",
            "package a\nimport (\n \"errors\"\n e \"github.com/pkg/errors\"<-\n)\n",
        ),
        (
            "x.io/a/internal/...",
            "a.go",
            "package a\nimport \"x.io/a/internal/b\"<-\nimport \"x.io/a/internals\"\n",
        ),
        (
            "java.util.Date",
            "A.java",
            "import java.util.Date;<-\nimport java.util.Dates;\nclass A { java.util.Date a; }<-\n",
        ),
        (
            "org.junit",
            "A.java",
            "package org.junit.a;\nimport static org.junit.Assert.*;<-\n",
        ),
        (
            "<iostream>",
            "a.cpp",
            "#include <iostream><-\n#include <iosfwd>\n// #include <iostream>\n",
        ),
        ("boost", "a.c", "#include \"boost/any.h\"<-\n"),
        (
            "Newtonsoft.Json",
            "A.cs",
            "using Newtonsoft.Json.Linq;<-\nusing J = Newtonsoft.Json;<-\nusing System.Json;\n",
        ),
        (
            "open-uri",
            "a.rb",
            "require 'open-uri'<-\nrequire_relative 'open-uri'\nputs 'open-uri'\n",
        ),
        (
            "legacy.sh",
            "a.sh",
            "source legacy.sh<-\n. \"legacy.sh\"<-\ncat legacy.sh\n",
        ),
    ];
    assert_marked(cases.map(|(module, path, text)| (modules(module), path, None, text)));
}

#[test]
fn exceptions_and_old_imports_are_clear() {
    let exact = rule(json!({ "type": "import", "modules": ["fs"], "exact": true }));
    let except = rule(json!({ "type": "import", "modules": ["django"], "except": ["django.db"] }));
    assert_marked([
        (
            exact,
            "a.ts",
            None,
            "import 'fs';<-\nimport 'node:fs';\nimport 'fs/promises';\n",
        ),
        (
            except,
            "a.py",
            None,
            "from django import db\nimport django.db.models\nimport django.http<-\n",
        ),
        (
            modules("a"),
            "a.ts",
            Some("import { b } from 'a';\n"),
            "import {\n  b,\n  c,\n} from 'a';\n",
        ),
        (
            modules("a"),
            "a.py",
            Some("from a import (\n  b,\n)\n"),
            "from a import (\n  b,\n  a,\n)\n",
        ),
    ]);
}

#[test]
fn folders_are_seen_however_they_are_spelled() {
    let cases = [
        (
            "src/db",
            "src/ui/a.ts",
            "import '../db/x';<-\nimport '@/db';<-\nimport './db';\nimport 'db';\n",
        ),
        (
            "src/db.ts",
            "src/a.ts",
            "import './db.js';<-\nimport './dbs';\n",
        ),
        ("src/db/**", "src/db/a.ts", "import '../db/x';\n"),
        (
            "shop/db",
            "shop/ui/a.py",
            "from shop import db<-\nfrom ..db import x<-\nfrom . import db\nimport db\n",
        ),
        (
            "src/shop/db",
            "src/shop/a.py",
            "import shop.db.x<-\nfrom . import db<-\n",
        ),
        (
            "c/src/db",
            "c/src/ui/a.rs",
            "use crate::db::X;<-\nuse super::super::db;<-\nuse super::db;\nuse o::db;\n",
        ),
        (
            "api",
            "cmd/a.go",
            "package a\nimport \"github.com/a/b/api\"<-\nimport \"k8s.io/api/core\"\n",
        ),
        (
            "src/main/java/a/db",
            "src/main/java/a/A.java",
            "import a.db.X;<-\nimport b.db.X;\n",
        ),
        (
            "src/Data",
            "src/Web/A.cs",
            "using Acme.Data;<-\nusing System.Data;\n",
        ),
        (
            "src/hal",
            "src/app/a.c",
            "#include \"hal/io.h\"<-\n#include \"../hal/io.h\"<-\n#include \"hal.h\"\n",
        ),
        ("lib/db", "lib/a.rb", "require_relative 'db/x'<-\n"),
    ];
    let folders = |folder: &str| rule(json!({ "type": "import", "folders": [folder] }));
    assert_marked(cases.map(|(folder, path, text)| (folders(folder), path, None, text)));
}

#[test]
fn a_new_dependency_is_told_from_a_new_version() {
    // `@` is a version, and a marked line is absent from the old text.
    let cases = [
        (
            "package.json",
            "{\"scripts\": {\"b\": \"@\"}, \"dependencies\": {\n\"b\": \"1\",<-\n\"a\": \"@\"}}",
        ),
        (
            "Cargo.toml",
            "[dependencies]\na = \"@\"\n[target.'cfg(unix)'.dev-dependencies.b]<-\n",
        ),
        (
            "pyproject.toml",
            "[project]\ndependencies = [\n\"A_a>=@\",\n\"b[x]\",<-\n]\n",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.dependencies]\npython = \"@\"\nb = \"1\"<-\n",
        ),
        ("requirements-dev.txt", "-r x@.txt\n# c@\na==@\nb<-\n"),
        (
            "go.mod",
            "go 1.@\nrequire (\n x.io/a/v@ v@.0.0\n x.io/b v1.0.0<-\n x.io/c@ v1.0.0 // indirect\n)\n",
        ),
        (
            "pom.xml",
            "<version>@</version>\n<dependency><groupId>g</groupId><artifactId>b</artifactId></dependency><-\n",
        ),
        (
            "build.gradle.kts",
            "api(\"g:a:@\")\ntestImplementation(\"g:b:1\")<-\n// api(\"g:c@:1\")\n",
        ),
        (
            "gradle/libs.versions.toml",
            "[libraries]\na = \"g:a:@\"\nb = { module = \"g:b\" }<-\n",
        ),
        (
            "A.csproj",
            "<PackageReference Include=\"A\" Version=\"@\" />\n<PackageReference Include=\"B\" /><-\n",
        ),
        ("Gemfile", "gem 'a', '@'\ngem \"b\"<-\n# gem 'c@'\n"),
        (
            "vcpkg.json",
            "{\"version\": \"@\", \"dependencies\": [\n{\"name\": \"b\"},<-\n\"a\"]}",
        ),
        ("conanfile.txt", "[requires]\na/[>=@]\nb/1<-\n"),
    ];
    let any = rule(json!({ "type": "import", "anyDependency": true }));
    for (path, text) in cases {
        let old: String = text
            .split_inclusive('\n')
            .filter(|line| !line.contains("<-"))
            .collect();
        assert_marked([(
            any.clone(),
            path,
            Some(old.replace('@', "2").as_str()),
            text.replace('@', "3").as_str(),
        )]);
    }
}

#[test]
fn what_the_workspace_has_is_no_new_dependency_but_can_be_banned() {
    let any = rule(json!({ "type": "import", "anyDependency": true }));
    let cargo = "[package]\nname = \"c\"\n[dependencies]\na.workspace = true\nb = { path = \"../b\" }\nc.version = \"1\"<-\n";
    assert_marked([
        (any.clone(), "Cargo.toml", None, cargo),
        (
            any,
            "package.json",
            None,
            "{\"dependencies\": {\n\"a\": \"workspace:*\",\n\"b\": \"1\"<-\n}}",
        ),
        (
            modules("a"),
            "Cargo.toml",
            None,
            "[dependencies]\na.workspace = true<-\n",
        ),
    ]);
}

#[test]
fn a_banned_module_is_a_banned_dependency() {
    let text = "{\"dependencies\": {\n\"lodash-es\": \"1\",\n\"lodash\": \"1\"<-\n}}";
    assert_marked([(modules("lodash"), "package.json", Some("{}"), text)]);
    let judgment = judge(
        &modules("lodash"),
        Change::modified("package.json", "{}", "{\"dependencies"),
    );
    assert!(
        judgment.verdicts.is_empty() && judgment.unchecked[0].reason.contains("does not parse")
    );
}
