use serde_json::json;

use super::*;

#[test]
fn calls_are_told_from_comments_strings_and_definitions() {
    let cases = [
        (
            "console.log",
            "a.ts",
            "console.log(1);<-\n// console.log(1)\nlet s = 'console.log(1)';\nf(console.log);\n",
        ),
        (
            "console.log",
            "a.ts",
            "let s = `a ${console.log(1)}`;<-\nlet t = `console.log(1)`;\n/console.log(1)/;\n",
        ),
        (
            "console.log",
            "a.js",
            "window.console.log(1);<-\nconsole?.log?.(1);<-\nconnection.console.log(1);\n",
        ),
        ("console.log", "a.js", "console<-\n  // why\n  .log(1);\n"),
        (
            "console.*",
            "a.js",
            "console.warn(1);<-\nconsole.level = 1;\nlogger.warn(console);\n",
        ),
        (
            "fetch",
            "a.tsx",
            "const a = <b onClick={() => fetch(u)}>x</b>;<-\nconst b = <i>fetch(u)</i>;\nrefetch();\n",
        ),
        (
            "fetch",
            "a.ts",
            "// Do it.\nawait fetch<T>(u);<-\napi.fetch(u);\nclass A { fetch(u: string) {} }\n",
        ),
        (
            "fetch",
            "a.ts",
            "function fetch(u: string) {}\ninterface I { fetch(): void }\nlet x: string = fetch(u);<-\n",
        ),
        ("Date", "a.ts", "new Date();<-\nDate.now();\nlet d: Date;\n"),
        (
            "child_process.exec",
            "a.ts",
            "import { exec } from 'node:child_process';\nexec(c);<-\n/a/.exec(c);\n",
        ),
        (
            "eval",
            "a.py",
            "eval(x)<-\nmodel.eval()\ndef eval(x):\n    '''eval(x)'''\nf'{eval(x)}'<-\n# eval(x)\n",
        ),
        (
            "pickle.loads",
            "a.py",
            "from pickle import loads\nimport pickle as p\nloads(b)<-\np.loads(b)<-\nj.loads(b)\n",
        ),
        ("pickle.loads", "a.py", "from json import loads\nloads(b)\n"),
        (
            "random.choice",
            "a.py",
            "random.choice(a)<-\nnp.random.choice(a)\nself.random.choice(a)\n",
        ),
        (
            "log.Fatal",
            "a.go",
            "package a\nfunc f() {\n log.Fatal(1)<-\n s.log.Fatal(1)\n}\n",
        ),
        (
            "fs.rm",
            "a.js",
            "const { rm } = require('fs'), f = require('node:fs');\nrm(a);<-\nf.rm(a);<-\n",
        ),
        (
            "datetime.utcnow",
            "a.py",
            "datetime.utcnow()<-\ndatetime.datetime.utcnow()<-\n",
        ),
        (
            ".unwrap",
            "a.rs",
            "fn f() {\n a.unwrap();<-\n g()\n .unwrap();<-\n a.unwrap_or(1);\n unwrap(a);\n}\n",
        ),
        (
            ".unwrap",
            "a.rs",
            "/// a.unwrap()\nfn f() {\n assert!(a.unwrap());<-\n println!(\"a.unwrap()\");\n}\n",
        ),
        (
            ".parse",
            "a.rs",
            "fn f() {\n a.parse::<u8>();<-\n a.parse;\n}\n",
        ),
        (
            "dbg!",
            "a.rs",
            "fn f() {\n dbg!(1);<-\n vec![std::dbg!(1)];<-\n dbg(1);\n dbg != 1;\n}\n",
        ),
        (
            "std::process::exit",
            "a.rs",
            "use std::process;\nfn f() {\n process::exit(1);<-\n exit(1);\n}\n",
        ),
        (
            "std::thread::sleep",
            "a.rs",
            "use std::{thread::sleep};\nfn f() {\n sleep(d);<-\n time::sleep(d);\n}\n",
        ),
        (
            "std::fs::read",
            "a.rs",
            "use tokio::fs;\nfn f() {\n fs::read(p);\n m!(std::fs::read(p));<-\n}\n",
        ),
        (
            "fmt.Println",
            "a.go",
            "package a\nfunc f() {\n fmt.Println(1)<-\n _ = `fmt.Println(1)`\n t.Println(1)\n}\n",
        ),
        (
            "fmt.Println",
            "a.go",
            "package a\nimport (\n o \"fmt\"\n)\nfunc f() {\n o.Println(1)<-\n}\n",
        ),
        (
            "panic",
            "a.go",
            "package a\nfunc (a A) panic() {\n panic(1)<-\n}\n",
        ),
        (
            "System.out.println",
            "A.java",
            "class A {\n void f() {\n System.out.println(1);<-\n w.println(1);\n}}\n",
        ),
        (
            ".printStackTrace",
            "A.java",
            "class A {\n void printStackTrace() {\n e.printStackTrace();<-\n}}\n",
        ),
        (
            "Thread.sleep",
            "A.java",
            "import static java.lang.Thread.sleep;\nclass A {{\n sleep(1);<-\n}}\n",
        ),
        (
            "gets",
            "a.c",
            "char *gets(char *);\n/* gets(a) */\nvoid f() {\n gets(a);<-\n io->gets(a);\n fgets(a);\n}\n",
        ),
        (
            "printf",
            "a.h",
            "#define LOG(x) printf(x)<-\n#define A \"printf(x)\"\n#define B 1 // printf(x)\n",
        ),
        (
            "printf",
            "a.cpp",
            "int f() {\n std::printf(a);<-\n fmt::printf(a);\n return ::printf(a);<-\n}\n",
        ),
        (
            "std::make_shared",
            "a.cpp",
            "using namespace std;\nvoid f() {\n auto a = make_shared<int>(1);<-\n}\n",
        ),
        (
            "Console.WriteLine",
            "A.cs",
            "class A { void F() {\n System.Console.WriteLine(1);<-\n w.WriteLine(1);\n}}\n",
        ),
        (
            ".Wait",
            "A.cs",
            "class A { void Wait() {\n var s = $\"{t.Wait<int>()}\";<-\n s = @\"t.Wait()\";\n}}\n",
        ),
        (
            "puts",
            "a.rb",
            "puts 1<-\nio.puts 1\ndef puts(a)\n  \"#{puts(1)}\"<-\nend\n# puts 1\nx = :puts\n",
        ),
        ("binding.pry", "a.rb", "binding.pry<-\nx = 'binding.pry'\n"),
        (
            "byebug",
            "a.rb",
            "def f\n  byebug<-\n  byebug if a<-\nend\n",
        ),
        (".save!", "a.rb", "a.save!<-\na.save\n"),
        (
            "eval",
            "a.sh",
            "eval \"$a\"<-\necho eval\n# eval a\nb=\"$(eval a)\"<-\ncat <<E\neval a\nE\n",
        ),
    ];
    assert_marked(cases.map(|(call, path, text)| (calls(call), path, None, text)));
}

#[test]
fn names_match_without_a_call() {
    let cases = [
        (
            "process.env",
            "a.ts",
            "let a = process.env.A;<-\nprocess.cwd();\n'process.env';\n",
        ),
        (".innerHTML", "a.js", "a.innerHTML = b;<-\nlet innerHTML;\n"),
        (
            "const_cast",
            "a.cpp",
            "// const_cast\nchar *a = const_cast<char *>(b);<-\n",
        ),
        ("goto", "a.c", "void f() {\n goto end;<-\n goto_end();\n}\n"),
        (
            "dangerouslySetInnerHTML",
            "a.tsx",
            "let a = <b dangerouslySetInnerHTML={c} />;<-\n",
        ),
        ("@Autowired", "A.java", "class A {\n @Autowired B b;<-\n}\n"),
    ];
    assert_marked(cases.map(|(name, path, text)| {
        (
            rule(json!({ "type": "code", "names": [name] })),
            path,
            None,
            text,
        )
    }));
}

#[test]
fn structures_are_ast_grep_rules() {
    let any = json!({ "kind": "predefined_type", "regex": "^any$" });
    let style = json!({ "kind": "jsx_attribute", "regex": "^style=" });
    let cases = [
        (
            "typescript",
            any.clone(),
            "a.ts",
            "let a: any;<-\nPromise.any(b);\n",
        ),
        (
            "typescript",
            any.clone(),
            "a.ts",
            "// ast-grep-ignore\nlet a: any; // ast-grep-ignore<-\n",
        ),
        ("typescript", any, "a.py", "any(a)\n"),
        (
            "typescript",
            style.clone(),
            "a.tsx",
            "let a = <b style={c} />;<-\n",
        ),
        ("typescript", style, "a.ts", "let style=1;\n"),
        (
            "python",
            json!({ "pattern": "run($$$, shell=True)" }),
            "a.py",
            "run(a, shell=True)<-\nrun(a, shell=False)\n",
        ),
        (
            "python",
            json!({ "pattern": "$OBJECT.run($$$ARGUMENTS)" }),
            "a.py",
            "a.run(b)<-\n",
        ),
        (
            "c",
            json!({ "kind": "goto_statement" }),
            "a.h",
            "void f() {\n goto a;<-\n}\n",
        ),
    ];
    assert_marked(
        cases.map(|(language, rule, path, text)| (structure(language, rule), path, None, text)),
    );
}

#[test]
fn a_syntax_error_hides_nothing() {
    let cases = [
        (
            "console.log",
            "a.ts",
            "function ( {{ ]\nconsole.log(1);<-\n",
        ),
        ("eval", "a.py", "def f(:\n    pass\n\nx = eval(y)<-\n"),
        (".unwrap", "a.rs", "fn f( {\n a.unwrap();<-\n"),
    ];
    assert_marked(cases.map(|(call, path, text)| (calls(call), path, None, text)));
}

#[test]
fn rust_test_items_are_test_code() {
    let unwrap = |tests: &str| {
        rule_with(
            json!({ "type": "code", "calls": [".unwrap"] }),
            json!({ "tests": tests }),
        )
    };
    let module = "#[cfg(test)]\n// Why.\n#[allow(unused)]\nmod tests {\n\n\n\n fn t() {\n }\n}\n";
    let edited = module.replace(" fn t() {\n", " fn t() {\n a.unwrap();\n");
    assert_marked([
        (unwrap("skip"), "a.rs", Some(module), edited.as_str()),
        (
            unwrap("skip"),
            "a.rs",
            None,
            "#[tokio::test]\nfn t() { a.unwrap(); }\nfn f() { a.unwrap(); }<-\n",
        ),
        (
            unwrap("skip"),
            "a.rs",
            None,
            "#![cfg(all(test, unix))]\nfn t() { a.unwrap(); }\n",
        ),
        (
            unwrap("skip"),
            "a.rs",
            None,
            "#[cfg(not(test))]\nfn f() { a.unwrap(); }<-\n",
        ),
        (
            unwrap("skip"),
            "a.rs",
            None,
            "#[cfg(feature = \"test\")]\nfn f() { a.unwrap(); }<-\n",
        ),
        (
            unwrap("skip"),
            "a.rs",
            None,
            "#[cfg(test)]\nmod tests;\nfn f() { a.unwrap(); }<-\n",
        ),
        (
            unwrap("skip"),
            "tests/a.rs",
            None,
            "fn f() { a.unwrap(); }\n",
        ),
        (
            unwrap("only"),
            "a.rs",
            None,
            "#[test]\nfn t() { a.unwrap(); }<-\nfn f() { a.unwrap(); }\n",
        ),
        (
            unwrap("only"),
            "tests/a.rs",
            None,
            "fn f() { a.unwrap(); }<-\n",
        ),
    ]);
}

#[test]
fn a_verdict_points_at_the_match() {
    let judgment = judge(
        &calls("console.log"),
        Change::created("a.ts", "\r\n\"é\"; console.log(1);\r\n"),
    );
    let [verdict] = judgment.verdicts.as_slice() else {
        panic!("{judgment:?}")
    };
    assert_eq!(verdict.file.as_deref(), Some("a.ts"));
    assert_eq!(
        (verdict.line, verdict.column, verdict.end_column),
        (Some(2), Some(6), Some(17))
    );
    assert_eq!(verdict.excerpt.as_deref(), Some("\"é\"; console.log(1);"));
}
