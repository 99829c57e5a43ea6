//! Constructs that several languages have.

use abide_core::Language::{self, *};

use super::{Form, calls, text, tree};
use crate::readers::offline::grammar::{Entry, entry};

pub(super) const JS: &[Language] = &[JavaScript, TypeScript];

#[rustfmt::skip]
pub(super) const SHARED: &[Entry<&[Form]>] = &[
    entry("wildcard-import", "wildcard|star|glob import|use + from", &["import *", "from x import *", "from module import *", "from ... import *", "from foo import *", "from X import *", "use foo::*", "use x::*", "::*", ".*"], &[
        tree(&[Python], "*", "{kind:'wildcard_import'}"),
        tree(&[Java], "*", "{kind:'asterisk'}"),
        tree(&[Rust], "*", "{kind:'use_wildcard',not:{regex:'^super::|prelude::'}}"),
        tree(JS, "*", "{kind:'namespace_import'}").if_named(),
    ]),
    entry("relative-import", "relative import + path", &["from . import", "from .", "from . import x"], &[
        tree(&[Python], "from", "{kind:'relative_import'}"),
        tree(JS, "./", "{kind:'string',regex:'^.[.][.]?/',inside:{kind:'import_statement'}}").if_named(),
    ]),
    entry("parent-import", "parent import + relative directory from folder climb up out_of reach path with start_with", &["../", "../../", ".."], &[
        tree(JS, "../", "{kind:'string',regex:'^.[.][.]/',inside:{kind:'import_statement'}}"),
        tree(&[Python], "..", "{kind:'relative_import',regex:'^[.][.]'}"),
    ]),
    entry("local-import", "import in|inside|within function|method; local|nested import; function level import + body scope module statement", &[], &[
        tree(&[Python], "import", "{any:[{kind:'import_statement'},{kind:'import_from_statement'}],inside:{kind:'function_definition',stopBy:'end'}}"),
        tree(&[Rust], "use", "{kind:'use_declaration',inside:{kind:'function_item',stopBy:'end'}}").if_named(),
    ]),
    entry("inline-import", "inline import", &[], &[
        tree(&[Python], "import", "{any:[{kind:'import_statement'},{kind:'import_from_statement'}],inside:{kind:'function_definition',stopBy:'end'}}"),
        tree(JS, "import", "{kind:'call_expression',has:{field:'function',kind:'import'}}"),
    ]),
    entry("goto", "goto", &["goto"], &[tree(&[C, Cpp, CSharp, Go], "goto", "{kind:'goto_statement'}")]),
    entry("enum", "enum + declaration", &["enum", "enums"], &[
        tree(&[TypeScript], "enum", "{kind:'enum_declaration'}"),
        tree(&[Java, CSharp], "enum", "{kind:'enum_declaration'}").if_named(),
    ]),
    entry("var", "var + variable declare", &["var"], &[
        tree(JS, "var", "{kind:'variable_declaration'}"),
        tree(&[Java], "var", "{kind:'type_identifier',regex:'^var$'}").if_named(),
        tree(&[CSharp], "var", "{kind:'implicit_type'}").if_named(),
    ]),
    entry("nested-ternary", "nest|chain ternary; nest conditional expression|operator + conditional another in inside", &[], &[
        tree(&[JavaScript, TypeScript, Java], "?", "{kind:'ternary_expression',any:[{inside:{kind:'ternary_expression'}},{inside:{kind:'parenthesized_expression',inside:{kind:'ternary_expression'}}}]}"),
        tree(&[C, Cpp, CSharp, Python], "? if", "{kind:'conditional_expression',any:[{inside:{kind:'conditional_expression'}},{inside:{kind:'parenthesized_expression',inside:{kind:'conditional_expression'}}}]}"),
        tree(&[Ruby], "?", "{kind:'conditional',inside:{kind:'conditional',stopBy:'end'}}"),
    ]),
    entry("ternary", "ternary + conditional", &["?:"], &[
        tree(&[JavaScript, TypeScript, Java], "?", "{kind:'ternary_expression'}"),
        tree(&[C, Cpp, CSharp, Python], "? if", "{kind:'conditional_expression'}"),
        tree(&[Ruby], "?", "{kind:'conditional'}"),
    ]),
    entry("empty-catch", "empty catch|except|rescue + handler body exception block", &["catch {}", "catch (e) {}", "except: pass"], &[
        tree(&[JavaScript, TypeScript, Java, CSharp, Cpp], "", r"{kind:'catch_clause',has:{field:'body',regex:'^\\{\\s*\\}$'}}"),
        tree(&[Python], "", "{kind:'except_clause',has:{kind:'block',regex:'^pass$'}}"),
    ]),
    entry("debug-prints", "print statement|call|debugging|debug + output", &[], &[
        calls(&[Python], "print"), calls(JS, "console.log"), calls(&[Rust], "println! dbg!"),
        calls(&[Go], "fmt.Println fmt.Printf").if_named(), calls(&[Java], "System.out.println"), calls(&[Ruby], "puts").if_named(),
    ]),
    entry("debugger", "debugger; breakpoint", &["debugger", "debugger;"], &[
        tree(JS, "debugger", "{kind:'debugger_statement'}"),
        calls(&[Python, Ruby], "breakpoint pdb.set_trace binding.pry binding.irb"),
    ]),
    entry("focused-test", "focus test", &[".only", ".only()", "only"], &[calls(JS, "it.only test.only describe.only context.only test.describe.only fdescribe")]),
    entry("skipped-test", "skipped|disabled|ignored test + mark as", &[".skip", ".skip()"], &[
        calls(&[JavaScript, TypeScript, Python, Go, Ruby], "it.skip test.skip describe.skip xit xtest xdescribe pytest.skip t.Skip t.Skipf t.SkipNow"),
        text(&[Python, Rust, Java], r"@(?:pytest\.mark|unittest)\.skip\b|#\[ignore\b|@(?:Disabled|Ignore)\b"),
    ]),
    entry("unsafe", "unsafe block|keyword|code|function|fn; unsafe + rust", &["unsafe", "unsafe {}", "unsafe { }", "unsafe { ... }"], &[
        text(&[Rust, CSharp], r"\bunsafe\s+\w|\bunsafe\s*\{"),
        text(&[Go], r"\bunsafe\.[A-Z]"),
    ]),
    entry("panic", "panic", &["panic"], &[calls(&[Rust, Go], "panic! panic")]),
    entry("exceptions", "throw exception; exception + c++", &["throw"], &[tree(&[Cpp], "throw", "{kind:'throw_statement'}").if_named(), tree(JS, "throw", "{kind:'throw_statement'}").if_named()]),
    entry("try-catch", "try catch|except", &["try", "catch", "try/catch", "try...catch", "try-catch", "try/except"], &[
        tree(&[JavaScript, TypeScript, Java, CSharp, Cpp, Python], "try", "{kind:'try_statement'}"),
    ]),
    entry("else", "else statement|block|branch|clause", &["else"], &[text(&[JavaScript, TypeScript, Java, CSharp, Cpp, C, Go, Rust, Python, Ruby], r"\belse\b")]),
    entry("switch", "switch statement", &["switch"], &[tree(&[JavaScript, TypeScript, C, Cpp, CSharp], "switch", "{kind:'switch_statement'}")]),
    entry("label", "labeled|labelled statement|loop|break|continue", &[], &[tree(&[JavaScript, TypeScript, Java, Go], ":", "{kind:'labeled_statement'}")]),
    entry("do-while", "do while loop", &["do...while", "do-while", "do/while", "do while"], &[tree(&[JavaScript, TypeScript, Java, CSharp, C, Cpp], "do", "{kind:'do_statement'}")]),
    entry("increment", "increment|decrement operator + unary", &["++", "--", "i++"], &[tree(JS, "++ --", "{kind:'update_expression'}")]),
    entry("braceless-body", "if without brace|curly; omit brace|curly + statement bracket", &[], &[
        tree(JS, "if", "{kind:'if_statement',not:{has:{field:'consequence',kind:'statement_block'}}}"),
        tree(&[C, Cpp], "if", "{kind:'if_statement',not:{has:{field:'consequence',kind:'compound_statement'}}}"),
        tree(&[Java, CSharp], "if", "{kind:'if_statement',not:{has:{field:'consequence',kind:'block'}}}"),
    ]),
    entry("missing-return-type", "omit|miss return type; function without return type + annotation", &[], &[
        tree(&[TypeScript], "function", "{kind:'function_declaration',not:{has:{field:'return_type',regex:'.'}}}"),
        tree(&[Python], "def", "{kind:'function_definition',not:{any:[{has:{field:'return_type',regex:'.'}},{has:{field:'name',regex:'^(__init__$|test_)'}}]}}"),
    ]),
    entry("nested-function", "nest|inner function + in inside another", &[], &[
        tree(&[Python], "def", "{kind:'function_definition',inside:{kind:'function_definition',stopBy:'end'}}"),
        tree(JS, "function", "{kind:'function_declaration',inside:{kind:'function_declaration',stopBy:'end'}}"),
    ]),
    entry("line-comments", "line|c++_style comment + style", &["//"], &[tree(&[C], "//", "{kind:'comment',regex:'^//'}"), tree(&[Cpp], "//", "{kind:'comment',regex:'^//'}").if_named()]),
    entry("block-comments", "block comment + style", &["/* */", "/* ... */", "/*"], &[
        tree(&[C, Cpp, CSharp, Go, JavaScript, TypeScript], "/*", "{kind:'comment',regex:'^/[*][^*!]'}"),
        tree(&[Rust, Java], "/*", "{kind:'block_comment',regex:'^/[*][^*!]'}"),
    ]),
    entry("null", "", &["null"], &[tree(JS, "null", "{kind:'null'}")]),
    entry("any", "any type + typed annotation explicit", &["any", ": any"], &[
        tree(&[TypeScript], "any", "{kind:'predefined_type',regex:'^any$'}"),
        tree(&[Go], "any", "{kind:'type_identifier',regex:'^any$'}").if_named(),
    ]),
];
