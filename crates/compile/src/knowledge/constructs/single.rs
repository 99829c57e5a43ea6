//! Constructs of one language, or of JavaScript and TypeScript.

use abide_core::Language::*;

use super::shared::JS;
use super::{Form, calls, text, tree};
use crate::grammar::{Entry, entry};

#[rustfmt::skip]
pub(super) const WEB: &[Entry<&[Form]>] = &[
    entry("default-export", "default export", &["export default"], &[tree(JS, "default", r"{kind:'export_statement',regex:'^export\\s+default\\b'}")]),
    entry("export-star", "wildcard|star export + re", &["export *", "export * from", "export * from '...'"], &[tree(JS, "*", r"{kind:'export_statement',regex:'^export\\s+\\*'}")]),
    entry("namespace-import", "namespace import", &["import * as", "import * as x"], &[tree(JS, "*", "{kind:'namespace_import'}")]),
    entry("dynamic-import", "dynamic import + await", &["import()", "await import()", "import(...)", "await import(...)"], &[
        tree(JS, "import", "{kind:'call_expression',has:{field:'function',kind:'import'}}"),
    ]),
    entry("commonjs", "commonjs|cjs + module require import", &["require", "require()", "require(...)"], &[calls(JS, "require")]),
    entry("non-null-assertion", "non null assertion|operator|assert; bang operator; null forgiving + postfix type", &["!", "!.", "x!", "foo!", "value!"], &[
        tree(&[TypeScript], "!", "{kind:'non_null_expression'}"),
        tree(&[CSharp], "!", "{kind:'postfix_unary_expression',regex:'!$'}"),
    ]),
    entry("as-any", "cast any + to as", &["as any"], &[tree(&[TypeScript], "any", r"{kind:'as_expression',regex:'\\bas\\s+any$'}")]),
    entry("type-assertion", "type assertion|cast + as with", &["as"], &[
        tree(&[TypeScript], "as", r"{kind:'as_expression',not:{regex:'\\bas\\s+const$'}}"),
        tree(&[Rust], "as", "{kind:'type_cast_expression'}").if_named(),
    ]),
    entry("loose-equality", "loose|double|abstract equality|equal + compare comparison check", &["==", "!="], &[
        tree(JS, "== !=", "{kind:'binary_expression',has:{field:'operator',regex:'^[=!]=$'}}"),
    ]),
    entry("namespace", "namespace", &["namespace"], &[tree(&[TypeScript], "namespace", "{kind:'internal_module'}")]),
    entry("interface", "interface + object shape type declaration", &["interface"], &[tree(&[TypeScript], "interface", "{kind:'interface_declaration'}")]),
    entry("interface-prefix", "interface prefix|start_with i + with name", &[], &[
        tree(&[TypeScript], "interface", "{kind:'interface_declaration',has:{field:'name',regex:'^I[A-Z][a-z]'}}"),
    ]),
    entry("function-keyword", "function keyword|declaration", &["function"], &[tree(JS, "function", "{kind:'function_declaration'}")]),
    entry("thrown-literal", "throw string|string_literal|literal", &[], &[
        tree(JS, "throw", "{kind:'throw_statement',has:{any:[{kind:'string'},{kind:'template_string'}]}}"),
    ]),
    entry("class", "class", &["class"], &[tree(JS, "class", "{kind:'class_declaration'}").if_named()]),
    entry("class-component", "class component|react_component + based function", &[], &[
        tree(JS, "Component", r"{kind:'class_heritage',regex:'^extends\\s+(React\\.)?(Pure)?Component\\b'}"),
    ]),
    entry("parameter-property", "parameter property + constructor", &[], &[tree(&[TypeScript], "", "{kind:'accessibility_modifier',inside:{kind:'required_parameter'}}")]),
    entry("decorator", "decorator", &[], &[tree(JS, "@", "{kind:'decorator'}").if_named()]),
    entry("accessor", "getter setter + and accessor", &[], &[tree(JS, "get set", r"{kind:'method_definition',regex:'^(static\\s+)?[gs]et\\s+\\w'}").if_named()]),
    entry("generator", "generator function", &["function*"], &[text(JS, r"\bfunction\s*\*")]),
    entry("let", "", &["let"], &[tree(JS, "let", r"{kind:'lexical_declaration',regex:'^let\\b'}")]),
    entry("for-in", "for in loop", &["for...in", "for..in", "for in", "for-in", "for ... in", "for…in"], &[
        tree(JS, "for", "{kind:'for_in_statement',has:{field:'operator',regex:'^in$'}}"),
    ]),
    entry("with-statement", "with statement", &["with"], &[tree(JS, "with", "{kind:'with_statement'}")]),
    entry("delete-operator", "delete operator", &["delete"], &[
        tree(JS, "delete", r"{kind:'unary_expression',regex:'^delete\\b'}").if_named(),
        tree(&[Cpp], "delete", "{kind:'delete_expression'}"),
    ]),
    entry("promise-chain", "promise|then chain + callback", &[], &[calls(JS, ".then")]),
    entry("inline-style", "inline style|css|styling + prop attribute", &["style={{}}", "style={{...}}", "style={{ ... }}", "style={...}", "style="], &[
        tree(JS, "style", "{kind:'jsx_attribute',regex:'^style='}"),
    ]),
    entry("dangerously-set-inner-html", "", &["dangerouslySetInnerHTML"], &[text(JS, r"\bdangerouslySetInnerHTML\b")]),
    entry("semicolons", "semicolon", &[], &[text(JS, ";$")]),
    entry("double-quotes", "double quote + string", &[], &[
        tree(JS, "", "{kind:'string',regex:'^\"[^\\']*$',not:{inside:{regex:'^[a-zA-Z:-]+=\"'}}}").if_named(),
    ]),
    entry("console", "console statement|call|method|output + log", &["console", "console.*"], &[calls(JS, "console.*")]),
    entry("top-level-await", "top_level await", &[], &[
        tree(JS, "await", "{kind:'await_expression',not:{inside:{stopBy:'end',any:[{kind:'function_declaration'},{kind:'function_expression'},{kind:'arrow_function'},{kind:'method_definition'},{kind:'generator_function_declaration'}]}}}"),
    ]),
];

#[rustfmt::skip]
pub(super) const OTHERS: &[Entry<&[Form]>] = &[
    entry("bare-except", "bare|naked except + clause handler exception catch", &["except:"], &[tree(&[Python], "except", r"{kind:'except_clause',regex:'^except\\s*:'}")]),
    entry("mutable-default", "mutable default + argument parameter value list dict as", &[], &[
        tree(&[Python], "=", "{any:[{kind:'default_parameter'},{kind:'typed_default_parameter'}],has:{field:'value',any:[{kind:'list'},{kind:'dictionary'},{kind:'set'}]}}"),
    ]),
    entry("global", "global keyword|statement", &["global"], &[tree(&[Python], "global", "{kind:'global_statement'}")]),
    entry("nonlocal", "nonlocal", &["nonlocal"], &[tree(&[Python], "nonlocal", "{kind:'nonlocal_statement'}")]),
    entry("assert", "assert statement", &["assert"], &[
        tree(&[Python], "assert", "{kind:'assert_statement'}"),
        tree(&[Java], "assert", "{kind:'assert_statement'}").if_named(),
        calls(&[C, Cpp], "assert").if_named(),
    ]),
    entry("lambda", "lambda", &["lambda"], &[tree(&[Python], "lambda", "{kind:'lambda'}")]),
    entry("assigned-lambda", "assign lambda + to name variable", &[], &[
        tree(&[Python], "lambda", "{kind:'assignment',all:[{has:{field:'left',kind:'identifier'}},{has:{field:'right',kind:'lambda'}}]}"),
    ]),
    entry("goroutine", "goroutine + start spawn launch with go", &[], &[tree(&[Go], "go", "{kind:'go_statement'}")]),
    entry("global-variable", "global variable", &[], &[
        tree(&[Ruby], "$", "{kind:'assignment',has:{field:'left',kind:'global_variable'}}").if_named(),
    ]),
    entry("rescue-modifier", "inline|modifier rescue + form", &[], &[tree(&[Ruby], "rescue", "{kind:'rescue_modifier'}")]),
    entry("walrus", "walrus + assignment", &[":="], &[tree(&[Python], ":=", "{kind:'named_expression'}")]),
    entry("old-string-format", "percent format + string style", &["%"], &[tree(&[Python], "%", "{kind:'binary_operator',all:[{has:{field:'left',kind:'string'}},{has:{field:'operator',regex:'%'}}]}")]),
    entry("missing-type-hint", "untyped function|parameter", &[], &[
        tree(&[Python], "", "{any:[{kind:'identifier'},{kind:'default_parameter'}],inside:{kind:'parameters'},not:{regex:'^(self|cls)$'}}"),
    ]),
    entry("init-function", "init function + package", &["init()", "func init()", "init"], &[
        tree(&[Go], "init", "{kind:'function_declaration',has:{field:'name',regex:'^init$'}}"),
    ]),
    entry("dot-import", "dot import", &["import ."], &[tree(&[Go], ".", "{kind:'import_spec',has:{kind:'dot'}}")]),
    entry("empty-interface", "empty interface", &["interface{}"], &[tree(&[Go], "interface", r"{kind:'interface_type',regex:'^interface\\s*\\{\\s*\\}$'}")]),
    entry("naked-return", "naked|bare return", &[], &[
        tree(&[Go], "return", "{kind:'return_statement',regex:'^return$',inside:{stopBy:{any:[{kind:'func_literal'},{kind:'function_declaration'},{kind:'method_declaration'}]},has:{field:'result',regex:'.'}}}"),
    ]),
    entry("named-result", "named return|result + value parameter", &[], &[
        tree(&[Go], "func", "{any:[{kind:'function_declaration'},{kind:'method_declaration'}],has:{field:'result',has:{kind:'parameter_declaration',has:{field:'name',regex:'.'}}}}"),
    ]),
    entry("unwrap", "unwrap", &[], &[calls(&[Rust], ".unwrap")]),
    entry("allow-attribute", "allow attribute", &["#[allow]", "#[allow(...)]", "#[allow(..)]", "#[allow()]", "#[allow(…)]"], &[text(&[Rust], r"#!?\[allow\(")]),
    entry("using-namespace", "", &["using namespace"], &[text(&[Cpp], r"\busing\s+namespace\b")]),
    entry("c-style-cast", "c_style cast; old style cast", &[], &[tree(&[Cpp], "(", r"{kind:'cast_expression',not:{regex:'^\\(void\\)'}}")]),
    entry("new", "new operator|keyword + raw naked", &["new"], &[tree(&[Cpp], "new", "{kind:'new_expression'}")]),
    entry("typedef", "typedef", &["typedef"], &[tree(&[Cpp, C], "typedef", "{kind:'type_definition'}")]),
    entry("auto", "", &["auto"], &[tree(&[Cpp], "auto", "{kind:'placeholder_type_specifier'}")]),
    entry("rtti", "rtti", &[], &[text(&[Cpp], r"\b(?:dynamic_cast|typeid)\b")]),
    entry("function-macro", "function like macro", &[], &[tree(&[C, Cpp], "define", "{kind:'preproc_function_def'}")]),
    entry("dynamic-allocation", "dynamic|heap allocation + memory", &[], &[calls(&[C], "malloc calloc realloc").if_named()]),
    entry("static-import", "static import", &["import static"], &[text(&[Java], r"\bimport\s+static\b")]),
    entry("field-injection", "field injection; autowired|inject field + constructor dependency with on", &[], &[
        tree(&[Java], "@Autowired @Inject", "{kind:'marker_annotation',regex:'^@(Autowired|Inject)$',inside:{kind:'modifiers',inside:{kind:'field_declaration'}}}"),
    ]),
    entry("synchronized", "", &["synchronized"], &[text(&[Java], r"\bsynchronized\b")]),
    entry("region", "region directive|block", &["#region"], &[text(&[CSharp], r"#region\b")]),
    entry("dynamic", "", &["dynamic"], &[text(&[CSharp], r"\bdynamic[\s>]+\w")]),
    entry("class-variable", "class variable", &["@@"], &[tree(&[Ruby], "@@", "{kind:'class_variable'}")]),
    entry("for-loop", "for loop + iterate", &["for"], &[tree(&[Ruby], "for", "{kind:'for'}").if_named(), tree(JS, "for", "{kind:'for_statement'}").if_named()]),
    entry("backticks", "backtick + for command substitution", &[], &[tree(&[Shell], "`", "{kind:'command_substitution',regex:'^`'}").if_named()]),
    entry("single-brackets", "single bracket + test conditional", &["[ ]", "[", "[ ... ]"], &[tree(&[Shell], "[", r"{kind:'test_command',regex:'^\\[\\s'}")]),
];
